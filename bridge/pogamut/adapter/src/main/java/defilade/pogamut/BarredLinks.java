package defilade.pogamut;

import defilade.client.PlanRequest;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;

/**
 * Links of the service's graph that the bot's own graph lacks or cannot follow.
 *
 * <p>Map tweaks remove links before any code of ours can see them, so each is learned from the
 * first route that uses it.
 */
final class BarredLinks {
  private final BiPredicate<String, String> isUsable;
  private final Set<List<String>> links = new LinkedHashSet<>();

  BarredLinks(BiPredicate<String, String> isUsable) {
    this.isUsable = isUsable;
  }

  /**
   * Whether the bot can follow these waypoints. If not, later requests exclude the cause.
   *
   * @param isShortcut by a waypoint's index, whether the way to it needs no link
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

  /** An author may put a link back. */
  Set<List<String>> current() {
    links.removeIf(link -> isUsable.test(link.get(0), link.get(1)));
    return links;
  }
}
