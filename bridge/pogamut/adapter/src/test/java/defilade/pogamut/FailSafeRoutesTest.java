package defilade.pogamut;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import defilade.client.PlanRequest;
import defilade.client.PlannerException;
import defilade.client.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class FailSafeRoutesTest {
  private final List<String> logged = new ArrayList<>();
  private final List<String> messages = new ArrayList<>();
  private final FailSafeRoutes routes =
      new FailSafeRoutes(this::answer, logger(), () -> "Active.", this::nanos);
  private String fault;
  private int requests;
  private int batches;

  @Test
  void saysThatItIsActiveOnlyOnceAndOnlyWhenTheServiceHasAnswered() {
    play("timeout", 2);
    play(null, 5);
    play("timeout", 2);
    play(null, 5);
    messages.removeIf(message -> message.endsWith("goes on without the answer."));
    assertEquals(asList("Active.", "Defilade's routes are in use again."), messages);
  }

  @Test
  void anAbsentServiceIsLoggedOnceAndAskedEveryTwoSeconds() {
    play("timeout", 10);
    assertEquals(asList("WARNING"), logged);
    assertEquals(5, requests);
  }

  @Test
  void recoversWithTheServiceAndLogsItsNextLoss() {
    play("unknown_map", 2);
    play(null, 1);
    assertEquals(1 + 4, requests);
    play("unknown_map", 1);
    assertEquals(asList("WARNING", "INFO", "WARNING"), logged);
  }

  @Test
  void aBotThatIsOffTheMapForAMomentDoesNotRest() {
    play("off_map", 1);
    assertEquals(4, requests);
    assertEquals(asList("WARNING"), logged);
  }

  private void play(String withFault, int seconds) {
    fault = withFault;
    for (int end = batches + 4 * seconds; batches < end; batches++) {
      routes.plan(() -> new PlanRequest("A", "B"));
    }
  }

  private Route answer(PlanRequest request) throws PlannerException {
    requests++;
    if (fault != null) {
      throw new PlannerException(fault, "");
    }
    return null;
  }

  private long nanos() {
    return TimeUnit.MILLISECONDS.toNanos(250L * batches);
  }

  private Logger logger() {
    Logger log = Logger.getAnonymousLogger();
    log.setFilter(record -> {
      logged.add(record.getLevel().getName());
      messages.add(record.getMessage());
      return false;
    });
    return log;
  }
}
