package defilade.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.msgpack.core.MessagePack;

/** The project's Python tests check that these samples match those of the Python client. */
class SamplesTest {
  static PlanRequest wholeRequest() {
    return new PlanRequest(new Vector(-1728, 512, 44), "PathNode40", "PathNode41")
        .map("DM-Cloisters")
        .bot("rød-1")
        .profile("cautious")
        .time(81.25)
        .visibleEnemy("blue-1", new Vector(0, 0, 44), "XWeapons.ShockRifle")
        .knownEnemy("blue-2", new Vector(512, -1728, 44), null, 80.5)
        .health(35)
        .armor(50)
        .team(0)
        .facing(new Vector(0, 1, 0))
        .weapon("XWeapons.LinkGun", 12)
        .carriedWeapon("XWeapons.Minigun")
        .weaponStay()
        .flagGame()
        .hasFlag()
        .intent("escape")
        .teammate(new Vector(-1700, 500, 44))
        .zone(new Vector(-1500, 512, 44), 220, new Vector(-1350, 0, 0))
        .died()
        .killed("blue-3")
        .pickupSeen("PathNode3", true)
        .pickupSeen("PathNode4", false)
        .pickupTaken("PathNode5")
        .failedLink("PathNode1", "PathNode2")
        .excludedLink("PathNode2", "PathNode1");
  }

  @Test
  void writesTheSampleRequests() throws IOException {
    PlanRequest least = new PlanRequest("PathNode1", "PathNode2").profile(null);
    assertEquals(sample("requests", "least"), written(least));
    assertEquals(sample("requests", "whole"), written(wholeRequest()));
  }

  @Test
  void readsAllOfAFoundRoute() throws IOException {
    Route route = read("found");
    assertTrue(route.isFound() && route.changed);
    assertEquals(Arrays.asList("DM-Foo.PathNode1", "DM-Foo.LiftCenter0"), route.waypoints);
    assertEquals(
        Arrays.asList(306.75, 0.75, 2.0), Arrays.asList(route.length, route.seconds, route.cost));

    assertEquals("arrive", route.intent);
    assertEquals(12.5, route.expectedDamage);
    assertEquals(0, route.shortfall);
    assertNull(route.explanation);

    Step first = route.steps.get(0);
    assertEquals(new Vector(0, 0.5, 44), first.position);
    assertFalse(first.hints.jump || first.hints.crouch);
    assertNull(first.hints.look);

    Hints hints = route.steps.get(1).hints;
    assertEquals("jump", route.steps.get(1).move);
    assertTrue(hints.jump && hints.doubleJump && hints.waitForLift && hints.crouch);
    assertEquals(new Vector(100, 0, 44), hints.takeOff);
    assertEquals(new Vector(900, 10, -80), hints.look);
    assertEquals("DM-Foo.HealthPack0", hints.pickup);
  }

  @Test
  void readsAnUnreachableGoal() throws IOException {
    Route route = read("unreachable");
    assertFalse(route.isFound());
    assertTrue(route.waypoints.isEmpty());
  }

  private static JsonElement written(PlanRequest request) throws IOException {
    byte[] message = Encoding.encode(request.toMessage());
    return JsonParser.parseString(MessagePack.newDefaultUnpacker(message).unpackValue().toJson());
  }

  private static Route read(String name) throws IOException {
    Map<String, Object> reply =
        new Gson().fromJson(sample("replies", name), new TypeToken<Map<String, Object>>() {});
    return new Route(Fields.decode(Encoding.encode(reply)));
  }

  private static JsonElement sample(String group, String name) throws IOException {
    InputStream bytes = SamplesTest.class.getResourceAsStream("/wire-samples.json");
    try (Reader file = new InputStreamReader(bytes, StandardCharsets.UTF_8)) {
      return JsonParser.parseReader(file).getAsJsonObject().getAsJsonObject(group).get(name);
    }
  }
}
