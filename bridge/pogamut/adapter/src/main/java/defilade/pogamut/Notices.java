package defilade.pogamut;

import defilade.client.Vector;
import java.util.HashSet;
import java.util.Set;
import java.util.logging.Logger;

/** Warns in the bot's log, once for each cause, that the bot is moving without Defilade. */
final class Notices {
  /** A bot that moves farther than this, in uu, is travelling and not just dodging in a fight. */
  private static final double JOURNEY = 2500;
  /** A bot that moves farther than this in one batch, in uu, has respawned or teleported. */
  private static final double LEAP = 700;

  private final Logger log;
  private final Set<String> said = new HashSet<>();
  private Vector setOutFrom;
  private Vector lastSeenAt;

  Notices(Logger log) {
    this.log = log;
  }

  void ownPath() {
    say(
        "follows a path of its own that is not the shortest, so it is left as it is. Give the goal"
            + " to navigation.navigate, or start Java with -Ddefilade.takeover=all.");
  }

  void ownNavigator() {
    say(
        "has a path navigator of its own, so a route cannot change on the way. Use Pogamut's"
            + " LoqueNavigator or NavMeshNavigator.");
  }

  /** Warns if the bot has travelled far without a known navigation. Call it after each batch. */
  void watch(Vector position, boolean isNavigating) {
    if (isNavigating || lastSeenAt == null || lastSeenAt.distanceTo(position) > LEAP) {
      setOutFrom = position;
    } else if (setOutFrom.distanceTo(position) > JOURNEY) {
      say(
          "travels by its own moves, or by a navigation that is in neither `navigation` nor"
              + " `nmNav`. Give the goal to navigation.navigate, or pass yours to Defilade.attach.");
    }
    lastSeenAt = position;
  }

  private void say(String what) {
    if (said.add(what)) {
      log.warning("Defilade: this bot " + what);
    }
  }
}
