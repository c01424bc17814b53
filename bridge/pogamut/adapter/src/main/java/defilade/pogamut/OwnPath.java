package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.impl.PrecomputedPathFuture;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import java.util.List;

/**
 * Marks a path that the adapter made, and so may change in place. Any other path may be the bot's
 * deliberate choice, or a list that Pogamut has cached.
 */
final class OwnPath extends PrecomputedPathFuture<NavPoint> {
  OwnPath(NavPoint from, NavPoint to, List<NavPoint> path) {
    super(from, to, path);
  }

  static boolean is(Object future) {
    return future instanceof OwnPath;
  }
}
