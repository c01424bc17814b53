package defilade.pogamut;

import defilade.client.Route;
import defilade.client.Vector;

/** Decides when a squad's member stands, so as to use up its route's delay. Times are game times. */
final class Waiting {
  /** Pogamut turns away this far before a waypoint, in uu, so the bot may come no nearer. */
  static final double AT_THE_SPOT = 125;

  private static final double WORTH_STOPPING_SECONDS = 0.4;

  /** Where to wait, or null for wherever the bot is. */
  private Vector spot;
  private double endsAt = Double.NEGATIVE_INFINITY;
  private boolean isStanding;

  /** Takes the wait of a route that starts where the bot is now. A null route asks for no wait. */
  void onRoute(Route route, double now) {
    spot = route == null || route.waitAt == 0 ? null : route.steps.get(route.waitAt - 1).position;
    endsAt = route == null ? now : now + route.delay;
  }

  void cancel() {
    endsAt = Double.NEGATIVE_INFINITY;
    isStanding = false;
  }

  /**
   * Returns whether to stand now. A bot that is in a fight never does, or it would be hit.
   *
   * @param canStopHere false in the middle of a jump or a ride. The planner chooses only spots at
   *     which a bot can stop, so this matters only for a wait that names no spot.
   */
  boolean mustStand(Vector position, double now, boolean isInFight, boolean canStopHere) {
    boolean isDue = endsAt - now > (isStanding ? 0 : WORTH_STOPPING_SECONDS);
    boolean isInPlace =
        spot == null ? isStanding || canStopHere : spot.distanceTo(position) < AT_THE_SPOT;
    isStanding = isDue && isInPlace && !isInFight;
    return isStanding;
  }
}
