package defilade.client;

import java.util.List;

/** Where a bot believes an enemy to be. Both lists are empty if it knows nothing of the enemy. */
public final class Belief {
  /** The full ids of the waypoints at which the enemy may be. */
  public final List<String> waypoints;
  /** The chance that the enemy is at each of the waypoints, in the same order. */
  public final List<Double> chances;

  Belief(Fields fields) {
    waypoints = fields.texts("waypoints");
    chances = fields.list("chances", chance -> chance.asNumberValue().toDouble());
  }
}
