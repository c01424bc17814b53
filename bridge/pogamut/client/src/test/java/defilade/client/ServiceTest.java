package defilade.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

@Timeout(300)
@EnabledIfSystemProperty(
    named = "defilade.python",
    matches = ".+",
    disabledReason = "needs -Ddefilade.python=PATH, a Python with Defilade installed")
class ServiceTest {
  private static final int PATIENT_MILLIS = 10_000;

  private static Process service;
  private static String endpoint = "tcp://127.0.0.1:*";

  @BeforeAll
  static void startService() throws IOException {
    service = serve("--bind", endpoint);
    endpoint = endpointOf(service);
  }

  @AfterAll
  static void stopService() throws InterruptedException {
    service.destroyForcibly().waitFor();
  }

  @Test
  void plansWithEveryFieldOfARequest() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      assertEquals(Collections.singletonList("DM-Cloisters"), client.ping());
      Route route = client.plan(SamplesTest.wholeRequest());
      assertTrue(lastOf(route).matches("DM-Cloisters.PathNode4[01]"));
      assertEquals(route.waypoints.size(), route.steps.size());
    }
  }

  @Test
  void acceptsARestartAndABotThatCannotCrouch() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      assertTrue(client.plan(to("PathNode40").time(100).matchStart(95).cannot("crouch")).isFound());
      assertEquals("bad_value", codeOf(client, to("PathNode40").matchStart(-1)));
    }
  }

  @Test
  void aPositionMeansTheSpotItselfUnlessExactIsOff() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      PlanRequest request = new PlanRequest("PathNode40").goal(new Vector(-1728, 600, 44));
      assertEquals(new Vector(-1728, 600, 44), endOf(client.plan(request)));
      assertEquals(new Vector(-1728, 512, 44), endOf(client.plan(request.exact(false))));
    }
  }

  @Test
  void aRouteToASpotInTheAirIsPartialAndSaysHowFarOffItEnds() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      Route route = client.plan(new PlanRequest("PathNode40").goal(new Vector(-1728, 512, 244)));
      assertEquals("partial", route.status);
      assertEquals(200, route.shortfall, 1);
    }
  }

  @Test
  void explainsTheDetourOfARoamingBot() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      Route route = client.plan(to("PathNode40").health(20).intent("roam").explain(true));
      assertEquals("roam", route.intent);
      assertFalse(route.stops.isEmpty());
      Route shortest = client.plan(to("PathNode40").profile("shortest"));
      assertEquals(shortest.waypoints, route.explanation.shortest);
      assertEquals(route.seconds - shortest.seconds, route.explanation.extraSeconds, 0.01);
    }
  }

  @Test
  void queriesWithEveryFieldOfARequestHaveNoUnknownKey() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      PlanRequest bot = SamplesTest.wholeRequest().match("queries").shortcuts();
      bot.exact(false).explain(true);
      Vector enemy = new Vector(512, -1728, 44);
      PlaceQuery near = PlaceQuery.custom().weight("near", 1).require("near", 0).withinSeconds(60);
      assertEquals(1, client.findPlaces(bot, near.target(enemy).count(1)).spots.size());
      assertNull(client.intercept(bot, enemy, 600, "PathNode1"));
    }
  }

  @Test
  void aBotIsRememberedOnlyInItsOwnMatch() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      assertTrue(client.plan(to("PathNode40").bot("twin").time(1).match("one")).changed);
      assertFalse(client.plan(to("PathNode40").bot("twin").time(1).match("one")).changed);
      assertTrue(client.plan(to("PathNode40").bot("twin").time(1).match("two")).changed);
    }
  }

  @Test
  void aRefusalHasItsCodeAndHarmsNoLaterRequest() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      assertEquals("unknown_map", codeOf(client, to("PathNode2").map("DM-Rankin")));
      assertEquals("bad_value", codeOf(client, to("PathNode2").health(Double.NaN)));
      assertTrue(client.plan(to("PathNode2")).isFound());
    }
  }

  @Test
  void timesOutWhileTheServiceIsDownAndRecoversAfterItsRestart() throws Exception {
    try (PlannerClient client = new PlannerClient(endpoint, 2000)) {
      assertTrue(client.plan(to("PathNode2")).isFound());
      stopService();
      assertEquals("timeout", codeOf(client, to("PathNode3")));
      startService();
      assertEquals("DM-Cloisters.PathNode4", lastOf(client.plan(to("PathNode4"))));
    }
  }

  @Test
  void dropsALateReply() throws Exception {
    try (ZContext context = new ZContext()) {
      ZMQ.Socket front = context.createSocket(SocketType.ROUTER);
      ZMQ.Socket back = context.createSocket(SocketType.DEALER);
      String relay = "tcp://127.0.0.1:" + front.bindToRandomPort("tcp://127.0.0.1");
      back.setHandshakeIvl(1000);
      back.connect(endpoint);
      // The first reply is held back, and slipped in just ahead of the second.
      CompletableFuture<Void> relaying =
          CompletableFuture.runAsync(() -> {
            back.send(ZMsg.recvMsg(front).getLast().getData());
            byte[] late = back.recv();
            ZMsg second = ZMsg.recvMsg(front);
            back.send(second.getLast().getData());
            for (byte[] reply : new byte[][] {late, back.recv()}) {
              front.sendMore(second.getFirst().getData());
              front.send(reply);
            }
          });
      try (PlannerClient client = new PlannerClient(relay, 3000)) {
        assertEquals("timeout", codeOf(client, to("PathNode2")));
        assertEquals("DM-Cloisters.PathNode3", lastOf(client.plan(to("PathNode3"))));
      }
      relaying.get();
    }
  }

  @Test
  void refusesAMalformedEndpoint() {
    Exception fault =
        assertThrows(IllegalArgumentException.class, () -> new PlannerClient("5770", 100));
    assertTrue(fault.getMessage().contains("The form is tcp://127.0.0.1:5770"));
  }

  @Test
  void findsPlacesAndWhereToMeetAnEnemy() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      PlanRequest bot = new PlanRequest("PathNode1");
      PlaceQuery nearest = PlaceQuery.custom().weight("near", 1).among("PathNode40", "PathNode1");
      assertEquals("DM-Cloisters.PathNode1", client.findPlaces(bot, nearest).spots.get(0).waypoint);
      assertEquals(2, client.findPlaces(bot, nearest.count(2)).spots.size());

      Vector enemy = new Vector(512, -1728, 44);
      Interception meeting = client.intercept(bot, enemy, 0, "PathNode1");
      assertTrue(meeting.seconds <= meeting.enemySeconds);
      assertNull(client.intercept(bot, enemy, 600, "PathNode1"));
    }
  }

  @Test
  void theNearerMemberOfASquadWaitsForTheFarther() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      PlanRequest near = new PlanRequest("PathNode40", "PathNode40");
      List<Route> routes = client.planSquad(Arrays.asList(near, new PlanRequest("PathNode1")));
      assertEquals("DM-Cloisters.PathNode40", lastOf(routes.get(1)));
      assertEquals(0, routes.get(1).delay);
      assertTrue(routes.get(0).delay > 1);
      assertEquals(routes.get(1).seconds, routes.get(0).seconds + routes.get(0).delay, 0.01);
    }
  }

  @Test
  void squadMatesOnSeparateClientsWaitUntilTheOtherFallsSilent() throws PlannerException {
    try (PlannerClient one = new PlannerClient(endpoint, PATIENT_MILLIS);
        PlannerClient other = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      Route far = one.plan(to("PathNode40").match("raid").team(0).bot("far").squad("s").time(1));
      PlanRequest near = new PlanRequest("PathNode40", "PathNode40").match("raid").team(0);
      assertEquals(far.seconds - 0.5, other.plan(near.bot("near").squad("s").time(1.5)).delay, 0.01);
      assertEquals(0, other.plan(near.time(4.5)).delay);
    }
  }

  @Test
  void followsALeaderThatHasAskedOrHasBeenSeen() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      PlanRequest escort = new PlanRequest("PathNode2").match("escort").team(0).bot("e").time(1);
      assertEquals("unreachable", client.follow(escort, new Leader("lead")).status);
      Leader seen = new Leader("person").position(new Vector(-1728, 512, 44)).goal("PathNode40");
      assertTrue(client.follow(escort, seen.velocity(new Vector(0, 440, 0)).time(0.5)).isFound());
      client.plan(to("PathNode40").match("escort").team(0).bot("lead").time(1));
      assertTrue(client.follow(escort, new Leader("lead")).isFound());
    }
  }

  @Test
  void findsPlacesForAFight() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      Vector target = new Vector(-1728, 512, 44);
      PlanRequest bot = new PlanRequest("PathNode1").visibleEnemy("x", target, null);
      PlaceQuery flank = PlaceQuery.preset("flank").target(target).targetFacing(new Vector(0, 1, 0));
      assertTrue(client.findPlaces(bot, flank).spots.get(0).position.y < target.y);
      Places peek = client.findPlaces(bot, PlaceQuery.preset("peek").target(target));
      assertNotNull(peek.spots.get(0).peek);
      Places hold = client.findPlaces(bot, PlaceQuery.preset("hold").target(target));
      assertFalse(hold.spots.get(0).watches.isEmpty());

      PlaceQuery near = PlaceQuery.custom().weight("near", 1).among("PathNode1", "PathNode40");
      Places notHere = client.findPlaces(bot, near.atMost("near", 0.9));
      assertEquals("DM-Cloisters.PathNode40", notHere.spots.get(0).waypoint);
    }
  }

  @Test
  void aBeliefHasAChanceForEachWaypoint() throws PlannerException {
    try (PlannerClient client = new PlannerClient(endpoint, PATIENT_MILLIS)) {
      PlanRequest bot = to("PathNode2").match("belief").bot("b").time(5);
      client.plan(bot.knownEnemy("x", new Vector(512, -1728, 44), null, 3));
      Belief belief = client.belief(bot, "x");
      assertFalse(belief.waypoints.isEmpty());
      assertEquals(belief.waypoints.size(), belief.chances.size());
      assertTrue(belief.chances.stream().allMatch(chance -> chance > 0 && chance <= 1));
      assertTrue(client.belief(bot, "stranger").waypoints.isEmpty());
    }
  }

  @Test
  void aServiceWithKeysAnswersOnlyAClientThatHasOne(@TempDir Path keys) throws Exception {
    Process guarded = serve("--bind", "tcp://127.0.0.1:*", "--keys", keys.toString());
    try {
      String address = endpointOf(guarded);
      ClientKey key = ClientKey.read(keys.resolve("client.key"));
      try (PlannerClient friend = new PlannerClient(address, PATIENT_MILLIS, key);
          PlannerClient stranger = new PlannerClient(address, 500)) {
        assertTrue(friend.plan(to("PathNode2")).isFound());
        assertEquals("timeout", codeOf(stranger, to("PathNode2")));
      }
      assertThrows(
          IllegalArgumentException.class, () -> ClientKey.read(keys.resolve("service.key")));
    } finally {
      guarded.destroyForcibly().waitFor();
    }
  }

  private static Process serve(String... options) throws IOException {
    String python = System.getProperty("defilade.python");
    ProcessBuilder builder = new ProcessBuilder(python, "-m", "defilade", "serve", "DM-Cloisters");
    Collections.addAll(builder.command(), options);
    return builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  private static String endpointOf(Process started) throws IOException {
    String serving = new BufferedReader(new InputStreamReader(started.getInputStream())).readLine();
    assertNotNull(serving, "The service did not start.");
    return serving.substring(serving.lastIndexOf(' ') + 1);
  }

  private static PlanRequest to(String goal) {
    return new PlanRequest("PathNode1", goal);
  }

  private static String lastOf(Route route) {
    return route.waypoints.get(route.waypoints.size() - 1);
  }

  private static Vector endOf(Route route) {
    return route.steps.get(route.steps.size() - 1).position;
  }

  private static String codeOf(PlannerClient client, PlanRequest request) {
    return assertThrows(PlannerException.class, () -> client.plan(request)).code;
  }
}
