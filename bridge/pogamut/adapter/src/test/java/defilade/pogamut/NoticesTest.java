package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import defilade.client.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class NoticesTest {
  private final List<String> logged = new ArrayList<>();
  private final Notices notices = new Notices(logger());

  @Test
  void aJourneyByTheBotsOwnMovesIsNamedOnceWithWhatToChange() {
    run(10_000, 110, false);
    assertEquals(1, logged.size());
    assertTrue(logged.get(0).contains("Give the goal to navigation.navigate"));
  }

  @Test
  void navigatingRespawningAndFootworkAreNoJourney() {
    run(10_000, 110, true);
    run(10_000, 3000, false);
    run(800, 110, false);
    assertEquals(0, logged.size());
  }

  private void run(int distance, int stride, boolean isNavigating) {
    for (int x = 0; x < distance; x += stride) {
      notices.watch(new Vector(x, 0, 0), isNavigating);
    }
  }

  private Logger logger() {
    Logger log = Logger.getAnonymousLogger();
    log.setFilter(record -> !logged.add(record.getMessage()));
    return log;
  }
}
