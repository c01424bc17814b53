package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathFuture;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;
import defilade.client.Hints;
import defilade.client.PlanRequest;
import defilade.client.Route;
import java.util.ArrayList;
import java.util.List;

/** A path that an executor is following, and that the adapter may change. */
final class Trip {
  /** A goal within this distance of its waypoint, in uu, needs no route beyond the waypoint. */
  private static final double AT_WAYPOINT = 100;

  final IPathFuture<ILocated> future;
  final List<ILocated> path;

  private final List<Hints> hints = new ArrayList<>();
  private final NavPoint goal;
  /** Null if the route is to end at the goal's waypoint. */
  private Location exactGoal;
  /** 1 if the path ends with a target that is no waypoint, which then stays as it is. */
  private final int tail;

  Trip(IPathFuture<ILocated> future, PlainPaths plain, boolean isExact) {
    this.future = future;
    path = future.get();
    ILocated target = path.get(path.size() - 1);
    tail = target instanceof NavPoint ? 0 : 1;
    ILocated before = path.get(Math.max(path.size() - 1 - tail, 0));
    goal = plain.nearest(OwnPath.is(future) && before instanceof NavPoint ? before : target);
    boolean staysPut = !(target instanceof Player);
    boolean isApart = PlainPaths.gap(goal, target) > AT_WAYPOINT;
    exactGoal = isExact && staysPut && isApart ? target.getLocation() : null;
  }

  /**
   * Returns the route for the rest of the trip, or null. If the planner cannot reach the exact goal,
   * the trip is routed to the goal's waypoint from then on, and Pogamut runs the last stretch.
   */
  Route routeFrom(ILocated start, TacticalPathPlanner planner) {
    if (exactGoal != null) {
      Route exact = planner.routeForBot(() -> request(start).goal(BotSenses.vector(exactGoal)));
      if (exact != null) {
        return exact;
      }
    }
    Route toWaypoint = planner.routeForBot(() -> request(start, Names.of(goal)));
    if (toWaypoint != null) {
      exactGoal = null;
    }
    return toWaypoint;
  }

  /** Puts the course in the path from that index on. Returns whether the path has changed. */
  boolean replaceFrom(int index, Course course) {
    while (hints.size() < index) {
      hints.add(null);
    }
    hints.subList(index, hints.size()).clear();
    hints.addAll(course.hints);
    List<ILocated> rest = path.subList(index, Math.max(path.size() - tail, index));
    if (rest.equals(course.elements)) {
      return false;
    }
    rest.clear();
    rest.addAll(course.elements);
    return true;
  }

  Hints hintsAt(int index) {
    return index >= 0 && index < hints.size() ? hints.get(index) : null;
  }

  /** Returns whether a bot here, heading for the path's element of that index, must crouch. */
  boolean isWayLow(int heading, Location bot) {
    if (heading < 1 || heading >= path.size()) {
      return false;
    }
    ILocated next = path.get(heading);
    boolean hasPassed = PlainPaths.gap(bot, next) <= PlainPaths.gap(path.get(heading - 1), next);
    return Stance.isWayLow(hintsAt(heading - 1), hintsAt(heading), hasPassed);
  }

  /** Returns whether a bot here is clear of rides, and would keep its run-up for a jump. */
  boolean canStop(int heading, Location bot) {
    if (heading < 1) {
      return true;
    }
    ILocated last = path.get(heading - 1);
    boolean isJump = hintsAt(heading) != null && hintsAt(heading).jump;
    return !Seam.isCarrier(last) && (!isJump || PlainPaths.gap(bot, last) < Waiting.AT_THE_SPOT);
  }

  private static PlanRequest request(ILocated start, String... goals) {
    if (start instanceof NavPoint) {
      return new PlanRequest(Names.of((NavPoint) start), goals);
    }
    if (start instanceof AddedWaypoint) {
      return new PlanRequest(((AddedWaypoint) start).id, goals);
    }
    return new PlanRequest(BotSenses.vector(start.getLocation()), goals);
  }
}
