package defilade.client;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonParser;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.msgpack.core.MessagePack;

/** The expected messages are written from docs/wire-protocol.md, in lenient JSON. */
class SquadMessagesTest {
  private static final String ROUTE =
      "status: found, waypoints: [], steps: [], length: 0, seconds: 0, cost: 0, shortfall: 0,"
          + " expected_damage: 0, stops: [], intent: fight";

  @Test
  void onlyAPlanNamesItsSquad() throws IOException {
    PlanRequest request = new PlanRequest("A", "B").bot("red-1").squad("raiders");
    assertWritten(
        "op: plan, position: A, goals: [B], bot: red-1, squad: raiders, state: {}",
        request.toMessage());
    assertFalse(request.toQuery("places").containsKey("squad"));
    assertFalse(request.squad(null).toMessage().containsKey("squad"));
  }

  @Test
  void aSquadsMembersBecomeWholeStates() throws IOException {
    PlanRequest first = new PlanRequest("A", "G").bot("red-1").health(35).time(4).cannot("lift");
    PlanRequest second = new PlanRequest("B").map("M").knownEnemy("x", new Vector(1, 2, 3), null, 3);
    assertWritten(
        "op: squad, goals: [G], map: M, restrictions: {cannot: [lift]}, states: ["
            + "{position: A, health: 35, time: 4},"
            + "{position: B, enemies: [{position: [1, 2, 3], id: x, time: 3}]}]",
        PlanRequest.toSquad(asList(first, second)));
  }

  @Test
  void refusesASquadWhoseMembersHaveDifferentGoals() {
    PlanRequest first = new PlanRequest("A", "G");
    PlanRequest second = new PlanRequest("B", "H");
    Exception fault =
        assertThrows(
            IllegalArgumentException.class, () -> PlanRequest.toSquad(asList(first, second)));
    assertTrue(fault.getMessage().contains("`goals`"));
  }

  @Test
  void anEscortSendsItsLeaderInPlaceOfGoals() throws IOException {
    Leader seen = new Leader("red-1").position(new Vector(1, 2, 3)).velocity(new Vector(4, 5, 0));
    assertWritten(
        "op: follow, position: A, explain: true, state: {team: 0},"
            + " leader: {id: red-1, position: [1, 2, 3], velocity: [4, 5, 0], goal: G, time: 7}",
        new PlanRequest("A", "B").team(0).squad("s").explain(true).toFollow(seen.goal("G").time(7)));
  }

  @Test
  void aQuerySendsItsUpperLimitsAndTheTargetsFacing() throws IOException {
    PlaceQuery query = PlaceQuery.custom().weight("near", 1).atMost("hidden", 0.5).withinSeconds(9);
    assertWritten(
        "target_facing: [0, 1, 0],"
            + " query: {weights: {near: 1}, require: {}, within_seconds: 9, at_most: {hidden: 0.5}}",
        query.targetFacing(new Vector(0, 1, 0)).toKeys());
  }

  @Test
  void readsARoutesWaitAndTakesAnOlderServiceToAskForNone() throws IOException {
    Route waits = new Route(reply(ROUTE + ", delay: 2.5, wait_at: 3"));
    assertEquals(2.5, waits.delay);
    assertEquals(3, waits.waitAt);
    assertEquals(0, new Route(reply(ROUTE)).delay);
  }

  @Test
  void readsASpotsPeekAndWatches() throws IOException {
    String rest = "position: [0, 0, 0], score: 1, seconds: 2";
    String peek = "peek: {waypoint: B, " + rest + "}";
    Spot spot = new Spot(reply("waypoint: A, watches: [[1, 2, 3]], " + peek + ", " + rest));
    assertEquals(asList(new Vector(1, 2, 3)), spot.watches);
    assertEquals("B", spot.peek.waypoint);
    assertNull(spot.peek.peek);
    assertTrue(spot.peek.watches.isEmpty());
  }

  private static void assertWritten(String json, Map<String, Object> message) throws IOException {
    String written = MessagePack.newDefaultUnpacker(Encoding.encode(message)).unpackValue().toJson();
    assertEquals(JsonParser.parseString("{" + json + "}"), JsonParser.parseString(written));
  }

  private static Fields reply(String json) throws IOException {
    TypeToken<Map<String, Object>> map = new TypeToken<Map<String, Object>>() {};
    return Fields.decode(Encoding.encode(new Gson().fromJson("{" + json + "}", map)));
  }
}
