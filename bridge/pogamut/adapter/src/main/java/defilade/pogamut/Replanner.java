package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathFuture;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.AgentInfo;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004PathExecutor;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPointNeighbourLink;
import defilade.client.PlanRequest;
import java.util.ArrayList;
import java.util.List;

/** Keeps the path that Pogamut is following up to date. Pogamut itself plans a trip only once. */
final class Replanner {
  /** Pogamut moves on from a waypoint at 125 uu. */
  private static final double AT_WAYPOINT = 130;
  private static final int WALK = 1;

  private final AgentInfo info;
  private final IUT2004PathExecutor<ILocated> executor;
  private final TacticalPathPlanner planner;

  Replanner(AgentInfo info, IUT2004PathExecutor<ILocated> executor, TacticalPathPlanner planner) {
    this.info = info;
    this.executor = executor;
    this.planner = planner;
  }

  /** The waypoint that the bot is running to, or null. */
  NavPoint heading() {
    List<NavPoint> ahead = waypointsAhead();
    return ahead.isEmpty() ? null : ahead.get(0);
  }

  void replan() {
    List<NavPoint> ahead = waypointsAhead();
    if (ahead.isEmpty() || info.getLocation() == null) {
      return;
    }
    NavPointNeighbourLink link = executor.getCurrentLink();
    NavPoint behind = link == null ? null : link.getFromNavPoint();
    boolean isAtWaypoint =
        behind != null && info.getLocation().getDistance(behind.getLocation()) < AT_WAYPOINT;
    String goal = Names.of(ahead.get(ahead.size() - 1));
    List<NavPoint> offered =
        planner.pathForBot(
            () ->
                isAtWaypoint
                    ? new PlanRequest(Names.of(behind), goal)
                    : new PlanRequest(BotSenses.vector(info.getLocation()), goal));
    // A jump, a ride or a teleport is finished first: a new path would forget that it is one.
    if (offered != null && link != null && isOnFoot(link) && ahead.size() > 1) {
      List<NavPoint> joined = Splice.join(ahead, offered, isAtWaypoint);
      if (joined != null) {
        follow(joined);
      }
    }
  }

  private List<NavPoint> waypointsAhead() {
    List<NavPoint> ahead = new ArrayList<>();
    List<ILocated> path = executor.isExecuting() ? executor.getPath() : null;
    int index = Math.max(executor.getPathElementIndex(), 0);
    for (; path != null && index < path.size() && path.get(index) instanceof NavPoint; index++) {
      ahead.add((NavPoint) path.get(index));
    }
    return ahead;
  }

  /** The list is changed in place, so that the navigation's own view of its path stays true. */
  private void follow(List<NavPoint> waypoints) {
    IPathFuture<ILocated> future = executor.getPathFuture();
    List<ILocated> path = executor.getPath();
    int end = Math.max(executor.getPathElementIndex(), 0) + waypointsAhead().size();
    executor.stop();
    path.subList(0, end).clear();
    path.addAll(0, waypoints);
    executor.followPath(future);
  }

  private static boolean isOnFoot(NavPointNeighbourLink link) {
    return link.getFlags() == WALK && link.getNeededJump() == null && !link.isForceDoubleJump();
  }
}
