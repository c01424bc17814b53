package defilade.pogamut;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;

/**
 * A point just beyond a pickup or teleporter that the bot must touch. Pogamut turns away 125 uu
 * before each point of a path, and 200 uu before a teleporter, so the bot touches its target only
 * when it heads for a point beyond.
 */
final class Overshoot implements ILocated {
  private final ILocated target;
  private final Location location;

  static Overshoot ofPickup(Location from, ILocated pickup) {
    return new Overshoot(from, pickup, 110, 0);
  }

  /**
   * Returns a point close behind the teleporter, so that Pogamut switches to the teleporter itself
   * just before the bot is teleported. The point is raised, because Pogamut would mistake a point
   * within 40 uu for the teleporter.
   */
  static Overshoot ofTeleporter(Location from, ILocated teleporter) {
    return new Overshoot(from, teleporter, 25, 35);
  }

  static boolean isPast(ILocated element, ILocated waypoint) {
    return element instanceof Overshoot && ((Overshoot) element).target == waypoint;
  }

  private Overshoot(Location from, ILocated target, double beyond, double above) {
    Location at = target.getLocation();
    double scale = beyond / Math.max(Math.hypot(at.x - from.x, at.y - from.y), 1);
    this.target = target;
    location =
        new Location(at.x + (at.x - from.x) * scale, at.y + (at.y - from.y) * scale, at.z + above);
  }

  @Override
  public Location getLocation() {
    return location;
  }

  /** Compares targets only, so that a path does not seem new when the angle of approach changes. */
  @Override
  public boolean equals(Object other) {
    return other instanceof Overshoot && target.equals(((Overshoot) other).target);
  }

  @Override
  public int hashCode() {
    return target.hashCode();
  }
}
