package defilade.pogamut;

import defilade.client.Explanation;
import defilade.client.Route;
import defilade.client.Stop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.logging.Logger;

/** Logs why the bot's route is not the shortest, once for each change of route. */
final class Reasons {
  /** A difference of fewer seconds than this would be printed as 0.0. */
  private static final double LEAST_SECONDS = 0.05;

  private final Logger log;
  private List<String> lastWaypoints = Collections.emptyList();

  Reasons(Logger log) {
    this.log = log;
  }

  /**
   * Logs the reason if the route is new. Call it with each route that the bot follows.
   * {@link Route#changed} cannot tell which routes are new, because a trip's first answer goes to
   * Pogamut's navigation and only its second comes here.
   */
  void note(Route route) {
    Explanation explanation = route.explanation;
    boolean isNew = !endsWith(lastWaypoints, route.waypoints);
    lastWaypoints = explanation == null ? Collections.emptyList() : route.waypoints;
    if (explanation == null || !isNew || route.waypoints.equals(explanation.shortest)) {
      return;
    }
    List<String> reasons = reasonsFor(route);
    if (reasons.isEmpty() && explanation.extraSeconds < LEAST_SECONDS) {
      return; // Two routes tie for the shortest.
    }
    String why = reasons.isEmpty() ? "" : ": it " + String.join(" and ", reasons);
    log.info(
        String.format(
            Locale.ROOT,
            "Defilade: the route to %s (intent %s) takes %.1f s longer than the shortest%s.",
            shortName(goalOf(route)), route.intent, Math.max(explanation.extraSeconds, 0), why));
  }

  private static List<String> reasonsFor(Route route) {
    List<String> reasons = new ArrayList<>();
    List<String> stops = new ArrayList<>();
    for (Stop stop : route.stops) {
      if (!stop.waypoint.equals(goalOf(route))) { // A pickup at the goal is no reason to turn aside.
        stops.add(shortName(stop.type) + " at " + shortName(stop.waypoint));
      }
    }
    if (!stops.isEmpty()) {
      reasons.add("stops for " + String.join(", ", stops));
    }
    String term = mostAvoided(route.explanation.savings);
    if ("other".equals(term)) {
      reasons.add("avoids a failed link or varies its way");
    } else if (term != null) {
      reasons.add("avoids " + term);
    }
    return reasons;
  }

  /** Returns the term on which the route saves the most, or null if it saves on none. */
  private static String mostAvoided(Map<String, Double> savings) {
    return savings.entrySet().stream()
        .filter(saving -> saving.getValue() >= LEAST_SECONDS)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  private static String goalOf(Route route) {
    return route.waypoints.get(route.waypoints.size() - 1);
  }

  private static boolean endsWith(List<String> whole, List<String> end) {
    int skipped = whole.size() - end.size();
    return skipped >= 0 && whole.subList(skipped, whole.size()).equals(end);
  }

  /** Returns the name without its level or package. */
  private static String shortName(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
