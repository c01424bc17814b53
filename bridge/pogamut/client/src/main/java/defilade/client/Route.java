package defilade.client;

import java.util.List;

/** The planner's answer. */
public final class Route {
  /** One of found, partial and unreachable. */
  public final String status;
  /** Full ids, both ends included. Empty when the goal is unreachable. */
  public final List<String> waypoints;
  /** One for each waypoint. The first leads from the bot's position onto the graph. */
  public final List<Step> steps;
  public final double length;
  public final double seconds;
  public final double cost;
  /** The health and armour that the bot can expect to lose. 0 from a service of version 0.1.0. */
  public final double expectedDamage;
  /** False when this is the remainder of the bot's last route. */
  public final boolean changed;

  Route(Fields fields) {
    status = fields.text("status");
    waypoints = fields.texts("waypoints");
    steps = fields.list("steps", step -> new Step(new Fields(step)));
    length = fields.number("length");
    seconds = fields.number("seconds");
    cost = fields.number("cost");
    expectedDamage = fields.has("expected_damage") ? fields.number("expected_damage") : 0;
    changed = fields.flag("changed");
  }

  public boolean isFound() {
    return status.equals("found");
  }
}
