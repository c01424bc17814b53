package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathFuture;
import cz.cuni.amis.pogamut.base.agent.navigation.impl.PrecomputedPathFuture;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004PathExecutor;
import defilade.client.Hints;
import defilade.client.Route;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the path of one executor up to date. Pogamut itself plans a trip only once.
 *
 * <p>The path is changed in place, beyond its {@link Seam}. The executor is never stopped, so its
 * listeners and stuck detectors notice nothing.
 */
final class Rerouter {
  private final IUT2004PathExecutor<ILocated> executor;
  private final TacticalPathPlanner planner;
  private final PlainPaths plain;
  private final Notices notices;
  private final Reasons reasons;
  /** The executor's navigator, which steers. It is null if its class cannot be given a new path. */
  private final Object navigator;
  private Trip trip;

  Rerouter(
      IUT2004PathExecutor<ILocated> executor,
      TacticalPathPlanner planner,
      PlainPaths plain,
      Notices notices,
      Reasons reasons) {
    this.executor = executor;
    this.planner = planner;
    this.plain = plain;
    this.notices = notices;
    this.reasons = reasons;
    Object own = Internals.has(executor, "navigator") ? Internals.read(executor, "navigator") : null;
    navigator = own != null && Internals.has(own, "navigIterator") ? own : null;
  }

  /** Starts to reroute the path that the executor has just been given, if it may be changed. */
  void begin(Takeover takeover, boolean isExact) {
    IPathFuture<ILocated> future = executor.isExecuting() ? executor.getPathFuture() : null;
    List<ILocated> path = future == null ? null : executor.getPath();
    if (path == null || path.size() < 2 || path.contains(null) || isOnTrip()) {
      return;
    }
    if (navigator == null) {
      notices.ownNavigator();
      return;
    }
    if (!OwnPath.is(future)) {
      if (takeover == Takeover.NONE) {
        return;
      }
      if (takeover == Takeover.SHORTEST && !plain.isPlain(path)) {
        notices.ownPath();
        return;
      }
      // A copy, since the list is the author's, or one that `fwMap` gives to every caller.
      List<ILocated> copy = new ArrayList<>(path);
      future = new PrecomputedPathFuture<>(future.getPathFrom(), future.getPathTo(), copy);
      Internals.assign(executor, "pathFuture", future);
    }
    trip = new Trip(future, plain, isExact);
    reroute();
  }

  void afterBatch() {
    if (isOnTrip()) {
      reroute();
    }
    if (navigator != null && executor.isExecuting()) {
      finishTeleport();
    }
  }

  Hints hints() {
    return isOnTrip() ? trip.hintsAt(executor.getPathElementIndex()) : null;
  }

  /** Returns whether a bot at that location must crouch to follow this executor's path. */
  boolean isWayLow(Location bot) {
    return isOnTrip() && trip.isWayLow(executor.getPathElementIndex(), bot);
  }

  private boolean isOnTrip() {
    return trip != null && executor.isExecuting() && executor.getPathFuture() == trip.future;
  }

  private void reroute() {
    int heading = executor.getPathElementIndex();
    boolean hasSetOut = heading >= 0;
    int seam = hasSetOut ? Seam.find(trip.path, heading) : 0;
    ILocated start = seam < 0 ? null : trip.path.get(seam);
    Route route = start == null ? null : trip.routeFrom(start, planner);
    if (route == null) {
      return;
    }
    reasons.note(route);
    Course course = new Course(route, planner.placesOf(route), start.getLocation());
    if (!hasSetOut) {
      // A route with no waypoints is a straight run from the start, where the bot may not be yet.
      trip.replaceFrom(route.waypoints.isEmpty() ? 1 : 0, course);
    } else if (trip.replaceFrom(seam + 1, course.after(start))) {
      // The navigator has read one element ahead, and the time allowed was for the old path.
      Internals.assign(navigator, "navigIterator", trip.path.listIterator(heading + 1));
      Internals.assign(navigator, "navigNextNode", null);
      Internals.call(navigator, "prepareNextNode");
      Internals.call(executor, "calculateTimeout");
    }
  }

  /**
   * Ends the navigator's teleport stage. If no waypoint follows the teleporter's exit, Pogamut
   * stays in that stage and throws at the next batch.
   */
  private void finishTeleport() {
    Enum<?> stage = (Enum<?>) Internals.read(navigator, "navigStage");
    if (stage.name().equals("TELEPORT") && Internals.read(navigator, "navigCurrentNode") == null) {
      for (Enum<?> other : stage.getDeclaringClass().getEnumConstants()) {
        if (other.name().equals("NAVIGATING")) {
          Internals.assign(navigator, "navigStage", other);
        }
      }
    }
  }
}
