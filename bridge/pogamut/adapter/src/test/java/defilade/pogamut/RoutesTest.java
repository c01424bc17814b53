package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import defilade.client.Reply;
import org.junit.jupiter.api.Test;

/** In these tests Pogamut knows the waypoints A and B, but not X. */
class RoutesTest {
  @Test
  void anUnknownWaypointIsAcceptedWhereAShortcutLeadsToIt() {
    assertTrue(canFollow(new Reply("A", "*X", "*A", "B")));
    assertTrue(canFollow(new Reply("A", "*X")));
  }

  @Test
  void aRouteMayStartFromAnAddedWaypoint() {
    assertTrue(canFollow(new Reply("X", "*A", "B")));
  }

  @Test
  void anUnknownWaypointOnTheGamesLinksMeansAnotherLevel() {
    assertFalse(canFollow(new Reply("A", "X", "B")));
    assertFalse(canFollow(new Reply("X", "A")));
    assertFalse(canFollow(new Reply("X")));
  }

  @Test
  void aRouteWithNoWaypointsIsFollowedOnlyIfItWasFound() {
    assertTrue(canFollow(new Reply()));
    assertFalse(canFollow(new Reply().with("status: unreachable")));
  }

  @Test
  void aPartialRouteIsNotFollowed() {
    Reply partial = new Reply("A", "B").with("status: partial, shortfall: 212.5");
    assertEquals(212.5, partial.route().shortfall);
    assertFalse(canFollow(partial));
  }

  private static boolean canFollow(Reply reply) {
    return Routes.canFollow(reply.route(), id -> id.equals("A") || id.equals("B"));
  }
}
