package defilade.client;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How a route compares with the shortest route to the same goal. */
public final class Explanation {
  /** The waypoints of the shortest route. */
  public final List<String> shortest;
  /** How many seconds longer the route takes than the shortest. */
  public final double extraSeconds;
  /** For each cost term but travel: its cost on the shortest route, less its cost on this route. */
  public final Map<String, Double> savings;

  Explanation(Fields fields) {
    shortest = fields.texts("shortest");
    Fields terms = fields.map("terms");
    Map<String, Double> byTerm = new LinkedHashMap<>();
    for (String name : terms.keys()) {
      Fields cost = terms.map(name);
      byTerm.put(name, cost.number("shortest") - cost.number("route"));
    }
    Fields travel = terms.map("travel");
    extraSeconds = travel.number("route") - travel.number("shortest");
    byTerm.remove("travel");
    savings = Collections.unmodifiableMap(byTerm);
  }
}
