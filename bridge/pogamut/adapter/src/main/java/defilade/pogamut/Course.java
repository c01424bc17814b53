package defilade.pogamut;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import defilade.client.Hints;
import defilade.client.Route;
import defilade.client.Vector;
import java.util.ArrayList;
import java.util.List;

/** A route as the elements of a Pogamut path, each with its step's hints. */
final class Course {
  final List<ILocated> elements = new ArrayList<>();
  final List<Hints> hints = new ArrayList<>();

  /** Leaves out the last step of a route to a position, because the path already ends there. */
  Course(Route route, List<ILocated> waypoints, Location start) {
    for (int i = 0; i < waypoints.size(); i++) {
      ILocated waypoint = waypoints.get(i);
      Hints advice = route.steps.get(i).hints;
      Location before = i == 0 ? start : waypoints.get(i - 1).getLocation();
      boolean goesOn = i + 1 < waypoints.size();
      if (goesOn && route.steps.get(i + 1).move.equals("teleport")) {
        add(Overshoot.ofTeleporter(before, waypoint), advice);
      } else if (goesOn && i > 0 && advice.pickup != null) {
        // The waypoint is added again below, so that Pogamut knows the link that leaves it.
        add(waypoint, advice);
        add(Overshoot.ofPickup(before, waypoint), advice);
      }
      add(waypoint, advice);
    }
    for (int i = waypoints.size(); i < route.steps.size() - 1; i++) {
      Vector turn = route.steps.get(i).position;
      add(new Location(turn.x, turn.y, turn.z), route.steps.get(i).hints);
    }
  }

  /** Removes the first element if it is {@code start}, which is already in the path. */
  Course after(ILocated start) {
    if (!elements.isEmpty() && elements.get(0).equals(start)) {
      elements.remove(0);
      hints.remove(0);
    }
    return this;
  }

  boolean passes(ILocated waypoint) {
    return elements.contains(waypoint);
  }

  /** Removes the elements before a waypoint that the course {@link #passes}. */
  Course from(ILocated waypoint) {
    int index = elements.indexOf(waypoint);
    // A pickup's waypoint comes again after its overshoot, and a seam is never before the overshoot.
    if (index + 1 < elements.size() && Overshoot.isPast(elements.get(index + 1), waypoint)) {
      index += 2;
    }
    elements.subList(0, index).clear();
    hints.subList(0, index).clear();
    return this;
  }

  private void add(ILocated element, Hints advice) {
    elements.add(element);
    hints.add(advice);
  }
}
