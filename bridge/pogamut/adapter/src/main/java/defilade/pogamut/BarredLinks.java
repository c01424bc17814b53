package defilade.pogamut;

import defilade.client.PlanRequest;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;

/**
 * The links in the service's graph that Pogamut's graph lacks, or that Pogamut cannot follow.
 *
 * <p>A bot's map tweaks remove links before the adapter can see them, so each such link is
 * discovered when a route first uses it.
 */
final class BarredLinks {
  private final BiPredicate<String, String> isUsable;
  private final Set<List<String>> links = new LinkedHashSet<>();

  BarredLinks(BiPredicate<String, String> isUsable) {
    this.isUsable = isUsable;
  }

  /**
   * Returns whether the bot can follow these waypoints. Any link that it cannot follow is excluded
   * from later requests.
   *
   * @param isShortcut tells, by a waypoint's index, whether the step to it needs no link
   */
  boolean admit(List<String> waypoints, IntPredicate isShortcut) {
    boolean isWhole = true;
    for (int i = 1; i < waypoints.size(); i++) {
      if (!isShortcut.test(i) && !isUsable.test(waypoints.get(i - 1), waypoints.get(i))) {
        links.add(Arrays.asList(waypoints.get(i - 1), waypoints.get(i)));
        isWhole = false;
      }
    }
    return isWhole;
  }

  PlanRequest restrict(PlanRequest request) {
    for (List<String> link : current()) {
      request.excludedLink(link.get(0), link.get(1));
    }
    return request;
  }

  /** Returns the links that are still unusable. The bot's code may have restored some. */
  Set<List<String>> current() {
    links.removeIf(link -> isUsable.test(link.get(0), link.get(1)));
    return links;
  }
}
