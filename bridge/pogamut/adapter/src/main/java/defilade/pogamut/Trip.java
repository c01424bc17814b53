package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathFuture;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;
import defilade.client.Hints;
import defilade.client.PlanRequest;
import java.util.ArrayList;
import java.util.List;

/** One path that an executor follows, and that is ours to change. */
final class Trip {
  /** Nearer to its waypoint than this, a goal is in plain reach from there. */
  private static final double AT_WAYPOINT = 100;

  final IPathFuture<ILocated> future;
  final List<ILocated> path;

  private final List<Hints> hints = new ArrayList<>();
  private final NavPoint goal;
  /** Null if the route is to end at the goal's waypoint. */
  private final Location exactGoal;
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

  PlanRequest requestFrom(ILocated start) {
    String[] goals = exactGoal == null ? new String[] {Names.of(goal)} : new String[0];
    PlanRequest request =
        start instanceof NavPoint
            ? new PlanRequest(Names.of((NavPoint) start), goals)
            : new PlanRequest(BotSenses.vector(start.getLocation()), goals);
    return exactGoal == null ? request : request.goal(BotSenses.vector(exactGoal)).exact(true);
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
}
