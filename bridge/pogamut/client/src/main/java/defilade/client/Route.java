package defilade.client;

import java.util.List;

/** The planner's answer. */
public final class Route {
  /** One of found, partial and unreachable. */
  public final String status;
  /**
   * The waypoints' full ids, from start to goal. The list is empty if the goal is unreachable, or
   * if the bot can run straight to it.
   */
  public final List<String> waypoints;
  /**
   * A step for each waypoint. The first step leads from the bot's position onto the graph. A route
   * to a position has one or two more steps, which lead to the position itself.
   */
  public final List<Step> steps;
  public final double length;
  public final double seconds;
  public final double cost;
  /** The health and armour that the bot can expect to lose on the route. */
  public final double expectedDamage;
  /** How far a partial route ends from the nearest goal, in uu. It is 0 for any other route. */
  public final double shortfall;
  /**
   * The seconds that a squad's member or an escort should stand, after {@link #waitAt} steps. They
   * are not part of {@link #seconds}. A later answer replaces both numbers.
   */
  public final double delay;
  /** How many steps the bot takes before it stands. With 0, it stands where it is. */
  public final int waitAt;
  /** The pickups that the route stops for, in order. */
  public final List<Stop> stops;
  /** The intent that the request gave, or else the intent that the planner inferred. */
  public final String intent;
  /** Null unless the route was found and the request asked to {@link PlanRequest#explain}. */
  public final Explanation explanation;
  /** False when this is the remainder of the bot's last route. */
  public final boolean changed;

  Route(Fields fields) {
    status = fields.text("status");
    waypoints = fields.texts("waypoints");
    steps = fields.list("steps", step -> new Step(new Fields(step)));
    length = fields.number("length");
    seconds = fields.number("seconds");
    cost = fields.number("cost");
    expectedDamage = fields.number("expected_damage");
    shortfall = fields.number("shortfall");
    delay = fields.has("delay") ? fields.number("delay") : 0;
    waitAt = fields.has("wait_at") ? (int) fields.number("wait_at") : 0;
    stops = fields.list("stops", stop -> new Stop(new Fields(stop)));
    intent = fields.text("intent");
    explanation = fields.has("explanation") ? new Explanation(fields.map("explanation")) : null;
    changed = fields.flag("changed");
  }

  public boolean isFound() {
    return status.equals("found");
  }
}
