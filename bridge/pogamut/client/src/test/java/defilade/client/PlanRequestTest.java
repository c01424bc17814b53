package defilade.client;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.HashSet;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlanRequestTest {
  private final PlanRequest request = new PlanRequest("PathNode1").goal(new Vector(1, 2, 3));

  @Test
  void leavesExactToTheServiceUnlessItIsTurnedOff() {
    assertFalse(request.toMessage().containsKey("exact"));
    assertEquals(false, request.exact(false).toMessage().get("exact"));
  }

  @Test
  void asksForAnExplanationOnlyWhileItIsWanted() {
    assertEquals(true, request.explain(true).toMessage().get("explain"));
    assertFalse(request.explain(false).toMessage().containsKey("explain"));
  }

  @Test
  void aQueryHasNoKeyThatOnlyAPlanTakes() {
    request.exact(false).explain(true).bot("red-1").time(4);
    assertEquals(
        new HashSet<>(asList("op", "position", "bot", "time", "state")),
        request.toQuery("places").keySet());
  }

  @Test
  void sendsTheMatchStartOnlyAfterARestart() {
    assertFalse(section("state", request.matchStart(0)).containsKey("match_start"));
    assertEquals(95.5, section("state", request.matchStart(95.5)).get("match_start"));
  }

  @Test
  void listsWhatTheBotCannotDo() {
    request.cannot("crouch").cannot("lift");
    assertEquals(asList("crouch", "lift"), section("restrictions", request).get("cannot"));
  }

  private static Map<?, ?> section(String name, PlanRequest request) {
    return (Map<?, ?>) request.toMessage().get(name);
  }
}
