package defilade.pogamut;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import java.util.List;

/**
 * Where a new route can join the path that a bot is following.
 *
 * <p>All that the bot has begun is kept, so a change never turns it round in mid-link, and never
 * makes it forget a jump, a ride, a teleport or a pickup.
 */
final class Seam {
  private Seam() {}

  /** The index of the first waypoint, from {@code heading} on, that it may leave by any link. */
  static int find(List<? extends ILocated> path, int heading) {
    for (int i = heading; i < path.size(); i++) {
      ILocated element = path.get(i);
      boolean isStop = i + 1 < path.size() && Overshoot.isPast(path.get(i + 1), element);
      if (!isStop && canLeave(element)) {
        return i;
      }
    }
    return -1;
  }

  static boolean isTeleporter(Object element) {
    return element instanceof NavPoint && ((NavPoint) element).isTeleporter();
  }

  private static boolean canLeave(ILocated element) {
    return element instanceof AddedWaypoint
        || element instanceof NavPoint && !carriesOff((NavPoint) element);
  }

  private static boolean carriesOff(NavPoint waypoint) {
    return waypoint.isTeleporter() || waypoint.isJumpPad() || waypoint.isLiftCenter();
  }
}
