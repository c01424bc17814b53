package defilade.pogamut;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import java.util.List;

/** Tells a plain shortest path from a path in which the bot's code chose a longer way. */
final class PlainPaths {
  /** A path this many times longer still counts as plain, since a navmesh may lack some jumps. */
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
    // Pogamut's A* measures a teleport as a walk, and so may miss the shortest path.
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
