package defilade.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.Test;

class MatchKeysTest {
  @Test
  void aServerHasOneKeyHoweverItsHostIsSpelt() {
    assertEquals("127.0.0.1:3000", MatchKeys.ofServer("localhost", 3000));
    assertEquals("127.0.0.1:3000", MatchKeys.ofServer("127.0.0.1", 3000));
    assertEquals("127.0.0.1:3010", MatchKeys.ofServer("127.0.0.1", 3010));
  }

  @Test
  void aRequestCarriesItsKeyUnlessThatIsEmpty() {
    assertEquals("final", new PlanRequest("A", "B").match("final").toMessage().get("match"));
    assertFalse(new PlanRequest("A", "B").match("").toMessage().containsKey("match"));
    assertFalse(new PlanRequest("A", "B").match(null).toMessage().containsKey("match"));
  }
}
