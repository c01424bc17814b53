package defilade.pogamut;

import defilade.client.Vector;

/** Tells a bot that another player is blocking from a bot that is stuck on a bad link. */
final class Bumps {
  /** For this many game seconds after a bump, being stuck is blamed on the other player. */
  private static final double BUMP_SECONDS = 2;
  /** A player who blocks the bot this many times at one spot is taken to be staying there. */
  private static final int TRIES_AT_A_SPOT = 3;
  /** Two positions within this distance, in uu, are one spot. */
  private static final double SAME_SPOT = 200;

  private double bumpedAt = Double.NEGATIVE_INFINITY;
  private Vector stuckAt;
  private int timesBlocked;

  synchronized void noteBump(double time) {
    bumpedAt = time;
  }

  /** Records that the bot is stuck, and returns whether its link should be reported as failed. */
  synchronized boolean isLinkToBlame(Vector position, double time) {
    if (stuckAt == null || stuckAt.distanceTo(position) > SAME_SPOT) {
      timesBlocked = 0;
    }
    stuckAt = position;
    if (time > bumpedAt + BUMP_SECONDS) {
      return true;
    }
    timesBlocked++;
    return timesBlocked >= TRIES_AT_A_SPOT;
  }
}
