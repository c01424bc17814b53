package defilade.pogamut;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import defilade.client.Vector;

/**
 * A waypoint that the analysis added for a pickup beside the graph. Pogamut does not know it, and
 * sees only a location. It keeps the service's id, so that a new route can start from it.
 */
final class AddedWaypoint implements ILocated {
  final String id;

  private final Location location;

  AddedWaypoint(String id, Vector position) {
    this.id = id;
    location = new Location(position.x, position.y, position.z);
  }

  @Override
  public Location getLocation() {
    return location;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof AddedWaypoint && id.equals(((AddedWaypoint) other).id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }
}
