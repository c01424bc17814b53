package defilade.pogamut;

import defilade.client.PlanRequest;
import defilade.client.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out who fired a shot that the bot heard.
 *
 * <p>The server gives a shot's position and weapon, but not its shooter. So the shot is attributed
 * to a player who was recently near enough to have run there. If there is no such player, an
 * unknown enemy is assumed to be there for a few seconds. That enemy has no id, so the planner
 * forgets it at the next request, and does not count the player twice when it comes into view.
 */
final class Gunfire {
  private static final int MOST_UNKNOWN_SHOOTERS = 4;
  private static final double MEMORY_SECONDS = 3;
  private static final double RUN_SPEED = 440;
  /**
   * Extra distance in uu, to allow for dodges, knock-back and the rounding of a sound's direction.
   */
  private static final double SLACK = 100;
  private static final double SWITCH_SECONDS = 0.66;
  private static final double USUAL_BATCH_SECONDS = 0.25;
  private static final double LONGEST_BATCH_SECONDS = 2;

  private final Map<String, Fix> players = new LinkedHashMap<>();
  /** Oldest first. */
  private final List<Fix> unknown = new ArrayList<>();
  private final Set<String> weaponsSeen = new HashSet<>();
  private double now = Double.NEGATIVE_INFINITY;
  /** A batch's sounds were made at any time since the batch before. */
  private double batchSeconds = USUAL_BATCH_SECONDS;
  private Vector cameFrom;
  private Vector here;

  /** A player's position at some time, and the weapon in its hands if that is known. */
  static final class Fix {
    final Vector position;
    final double time;
    final String weapon;

    Fix(Vector position, double time, String weapon) {
      this.position = position;
      this.time = time;
      this.weapon = weapon;
    }
  }

  synchronized void beginBatch(double time, Vector ownPosition) {
    double elapsed = time - now;
    boolean isInStep = elapsed > 0 && elapsed <= LONGEST_BATCH_SECONDS;
    now = time;
    batchSeconds = isInStep ? elapsed : USUAL_BATCH_SECONDS;
    cameFrom = isInStep ? here : ownPosition;
    here = ownPosition;
    unknown.removeIf(fix -> !isFresh(fix));
  }

  /**
   * Records the position of a player of either team, and drops any unknown shooter that could have
   * been this player.
   */
  synchronized void place(String player, Vector position, String weapon) {
    Fix last = players.put(player, new Fix(position, now, weapon));
    double missingSince = last == null ? Double.NEGATIVE_INFINITY : last.time;
    unknown.removeIf(fix -> fix.time > missingSince && fits(fix, position, weapon));
    if (weapon != null) {
      weaponsSeen.add(StockClasses.key(weapon));
    }
  }

  synchronized void forget(String player) {
    players.remove(player);
  }

  /** Returns whether a sound is a shot, and too far from the bot's recent path to be its own. */
  synchronized boolean isAnothersShot(Vector position, String sourceClass) {
    boolean isShot =
        StockClasses.isWeapon(sourceClass) || weaponsSeen.contains(StockClasses.key(sourceClass));
    return isShot && distanceFromOwnPath(position) > RUN_SPEED * batchSeconds / 2;
  }

  /** Returns the nearest known player who could have fired the shot, or null. */
  synchronized String likelyShooter(Vector position, String weapon) {
    return players.entrySet().stream()
        .filter(entry -> isFresh(entry.getValue()) && fits(entry.getValue(), position, weapon))
        .min(Map.Entry.comparingByValue(nearestTo(position)))
        .map(Map.Entry::getKey)
        .orElse(null);
  }

  /** Moves an unknown shooter who could have run to this position, or else adds a new shooter. */
  synchronized void noteUnknownShooter(Vector position, String weapon) {
    unknown.stream()
        .filter(fix -> fits(fix, position, weapon))
        .min(nearestTo(position))
        .ifPresent(unknown::remove);
    unknown.add(new Fix(position, now, weapon));
    if (unknown.size() > MOST_UNKNOWN_SHOOTERS) {
      unknown.remove(0);
    }
  }

  synchronized List<Fix> unknownShooters() {
    return new ArrayList<>(unknown);
  }

  /**
   * Adds the unknown shooters to the request. Call it before adding other enemies, because the
   * planner identifies an enemy with no id by its index in the list.
   */
  void report(PlanRequest request) {
    for (Fix fix : unknownShooters()) {
      request.knownEnemy(null, fix.position, fix.weapon, fix.time);
    }
  }

  private boolean isFresh(Fix fix) {
    return fix.time <= now && now - fix.time <= MEMORY_SECONDS;
  }

  /** Returns whether the player in {@code fix} could now be at this position, with this weapon. */
  private boolean fits(Fix fix, Vector position, String weapon) {
    double age = now - fix.time;
    boolean hasOtherWeapon =
        weapon != null
            && fix.weapon != null
            && !StockClasses.key(weapon).equals(StockClasses.key(fix.weapon));
    if (hasOtherWeapon && age < SWITCH_SECONDS) {
      return false;
    }
    return fix.position.distanceTo(position) <= SLACK + RUN_SPEED * (age + batchSeconds);
  }

  private double distanceFromOwnPath(Vector point) {
    Vector way = here.moved(cameFrom, -1);
    Vector offset = point.moved(cameFrom, -1);
    double share = dot(offset, way) / Math.max(dot(way, way), 1e-9);
    return cameFrom.moved(way, Math.min(Math.max(share, 0), 1)).distanceTo(point);
  }

  private static double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }

  private static Comparator<Fix> nearestTo(Vector position) {
    return Comparator.comparingDouble(fix -> fix.position.distanceTo(position));
  }
}
