package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathFuture;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.AgentInfo;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004PathExecutor;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPointNeighbourLink;
import defilade.client.PlanRequest;
import defilade.client.Route;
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

  /** The waypoint that the bot is running to on a path of ours, or null. */
  NavPoint heading() {
    List<ILocated> ahead = ahead();
    return !ahead.isEmpty() && ahead.get(0) instanceof NavPoint ? (NavPoint) ahead.get(0) : null;
  }

  void replan() {
    List<ILocated> ahead = ahead();
    if (heading() == null || info.getLocation() == null) {
      return;
    }
    NavPointNeighbourLink link = executor.getCurrentLink();
    NavPoint behind = link == null ? null : link.getFromNavPoint();
    boolean isAtWaypoint =
        behind != null && info.getLocation().getDistance(behind.getLocation()) < AT_WAYPOINT;
    String goal = Names.of((NavPoint) ahead.get(ahead.size() - 1));
    Route offered =
        planner.routeForBot(
            () ->
                isAtWaypoint
                    ? new PlanRequest(Names.of(behind), goal)
                    : new PlanRequest(BotSenses.vector(info.getLocation()), goal));
    // A jump, a ride or a teleport is finished first: a new path would forget that it is one.
    if (offered != null && link != null && isOnFoot(link)) {
      List<ILocated> joined = Splice.join(ahead, withOvershoots(offered), isAtWaypoint);
      if (joined != null) {
        follow(joined);
      }
    }
  }

  /** Up to the goal's waypoint. Pogamut may have added the real target after that. */
  private List<ILocated> ahead() {
    List<ILocated> ahead = new ArrayList<>();
    IPathFuture<?> future = executor.isExecuting() ? executor.getPathFuture() : null;
    List<ILocated> path = future instanceof OwnPath ? executor.getPath() : null;
    int first = Math.max(executor.getPathElementIndex(), 0);
    for (int i = first; path != null && i < path.size(); i++) {
      if (path.get(i) instanceof NavPoint || path.get(i) instanceof Overshoot) {
        ahead.add(path.get(i));
      }
    }
    return ahead;
  }

  private List<ILocated> withOvershoots(Route route) {
    List<NavPoint> waypoints = planner.pathOf(route);
    List<ILocated> path = new ArrayList<>();
    for (int i = 0; i < waypoints.size(); i++) {
      NavPoint waypoint = waypoints.get(i);
      Location before = (i == 0 ? info : waypoints.get(i - 1)).getLocation();
      boolean goesOn = i + 1 < waypoints.size();
      if (goesOn && route.steps.get(i + 1).move.equals("teleport")) {
        path.add(Overshoot.ofTeleporter(before, waypoint));
      } else if (goesOn && route.steps.get(i).hints.pickup != null) {
        // The stop comes again afterwards, so that Pogamut knows the link that leaves it.
        path.add(waypoint);
        path.add(Overshoot.ofPickup(before, waypoint));
      }
      path.add(waypoint);
    }
    return path;
  }

  /** The list is changed in place, so that the navigation's own view of its path stays true. */
  private void follow(List<ILocated> joined) {
    IPathFuture<ILocated> future = executor.getPathFuture();
    List<ILocated> path = executor.getPath();
    int end = Math.max(executor.getPathElementIndex(), 0) + ahead().size();
    executor.stop();
    path.subList(0, end).clear();
    path.addAll(0, joined);
    executor.followPath(future);
  }

  private static boolean isOnFoot(NavPointNeighbourLink link) {
    return link.getFlags() == WALK && link.getNeededJump() == null && !link.isForceDoubleJump();
  }
}
