package defilade.pogamut;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import java.util.List;

/** Tells a path that only says where to go from one by which its author also chose how. */
final class PlainPaths {
  /** A navmesh may know no jump that the waypoints do. */
  private static final double STRETCH = 1.1;
  private static final double SLACK = 100;

  private final UT2004BotModuleController<?> controller;

  PlainPaths(UT2004BotModuleController<?> controller) {
    this.controller = controller;
  }

  boolean isPlain(List<ILocated> path) {
    ILocated start = path.get(0);
    ILocated end = path.get(path.size() - 1);
    NavPoint from = nearest(start);
    NavPoint to = nearest(end);
    double between = (lengthOf(path) - SLACK) / STRETCH - gap(start, from) - gap(to, end);
    // Pogamut's A* takes a teleport for a walk, and so may miss the shortest path.
    return between <= controller.getFwMap().getDistance(from, to)
        || between <= lengthOf(controller.getAStar().computePath(from, to).get());
  }

  NavPoint nearest(ILocated place) {
    return place instanceof NavPoint
        ? (NavPoint) place
        : controller.getNavPoints().getNearestNavPoint(place);
  }

  static double lengthOf(List<? extends ILocated> path) {
    double length = 0;
    for (int i = 1; path != null && i < path.size(); i++) {
      boolean isTeleport = Seam.isTeleporter(path.get(i - 1)) && Seam.isTeleporter(path.get(i));
      length += isTeleport ? 0 : gap(path.get(i - 1), path.get(i));
    }
    return length;
  }

  static double gap(ILocated from, ILocated to) {
    return from.getLocation().getDistance(to.getLocation());
  }
}
