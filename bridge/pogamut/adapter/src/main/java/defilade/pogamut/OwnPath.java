package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.impl.PrecomputedPathFuture;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import java.util.List;

/** Marks a path as ours to change. Another may be the author's choice, or Pogamut's cached list. */
final class OwnPath extends PrecomputedPathFuture<NavPoint> {
  OwnPath(NavPoint from, NavPoint to, List<NavPoint> path) {
    super(from, to, path);
  }

  static boolean is(Object future) {
    return future instanceof OwnPath;
  }
}
