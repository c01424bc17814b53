package defilade.pogamut;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import java.util.List;

/**
 * Finds where a new route can join the path that a bot is following.
 *
 * <p>The path before that point is kept, so a new route never turns the bot round in the middle of
 * a link, and never interrupts a jump, a lift ride, a teleport or a pickup.
 */
final class Seam {
  private Seam() {}

  /**
   * Returns the index of the first waypoint, from {@code heading} on, that the bot can leave by any
   * link. Returns -1 if there is none.
   */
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

  /** Returns whether the element is a teleporter, a jump pad or a lift. */
  static boolean isCarrier(ILocated element) {
    return element instanceof NavPoint && carriesOff((NavPoint) element);
  }

  private static boolean canLeave(ILocated element) {
    return element instanceof AddedWaypoint
        || element instanceof NavPoint && !carriesOff((NavPoint) element);
  }

  private static boolean carriesOff(NavPoint waypoint) {
    return waypoint.isTeleporter() || waypoint.isJumpPad() || waypoint.isLiftCenter();
  }
}
