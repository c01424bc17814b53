package defilade.pogamut;

import defilade.client.Route;
import java.util.function.Predicate;

/** Decides which of the service's answers a Pogamut bot can use. */
final class Routes {
  private Routes() {}

  /**
   * Returns whether the route reaches its goal, and each waypoint is either known to Pogamut or was
   * added by the analysis. Only shortcuts lead to and from an added waypoint. Any other unknown id
   * means that the service's map is not of this level.
   */
  static boolean canFollow(Route route, Predicate<String> isKnown) {
    for (int i = 0; i < route.waypoints.size(); i++) {
      // No link leads to the first waypoint, so the link that leaves it must tell.
      int step = i == 0 && route.waypoints.size() > 1 ? 1 : i;
      if (!isKnown.test(route.waypoints.get(i)) && !route.steps.get(step).hints.shortcut) {
        return false;
      }
    }
    return route.isFound();
  }
}
