package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathFuture;
import cz.cuni.amis.pogamut.base.agent.navigation.impl.PrecomputedPathFuture;
import cz.cuni.amis.pogamut.base.communication.command.IAct;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004PathExecutor;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbcommands.Stop;
import defilade.client.Hints;
import defilade.client.Route;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the path of one executor up to date. Pogamut itself plans a trip only once.
 *
 * <p>The path is changed in place, beyond its {@link Seam}. The executor is never stopped, so its
 * listeners and stuck detectors notice nothing. That also holds while the bot waits for its squad.
 */
final class Rerouter {
  private final IUT2004PathExecutor<ILocated> executor;
  private final TacticalPathPlanner planner;
  private final BotSenses senses;
  private final PlainPaths plain;
  private final Notices notices;
  private final Reasons reasons;
  /** The executor's navigator, which steers. It is null if its class cannot be given a new path. */
  private final Object navigator;
  private final Waiting waiting = new Waiting();
  private final Brake brake;
  private Trip trip;

  Rerouter(
      IUT2004PathExecutor<ILocated> executor,
      TacticalPathPlanner planner,
      BotSenses senses,
      IAct act,
      PlainPaths plain,
      Notices notices,
      Reasons reasons) {
    this.executor = executor;
    this.planner = planner;
    this.senses = senses;
    this.plain = plain;
    this.notices = notices;
    this.reasons = reasons;
    Object own = Internals.has(executor, "navigator") ? Internals.read(executor, "navigator") : null;
    navigator = own != null && Internals.has(own, "navigIterator") ? own : null;
    brake = new Brake(executor, navigator, () -> act.act(new Stop()), System::nanoTime);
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
      waitIfDue();
    } else {
      stopWaiting();
    }
    if (navigator != null && executor.isExecuting()) {
      finishTeleport();
    }
  }

  /** Ends any wait. Call it as soon as the executor has left its path. */
  void stopWaiting() {
    waiting.cancel();
    brake.release();
  }

  boolean isWaiting() {
    return brake.isOn();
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
    if (hasSetOut && planner.isInSquad() && rerouteFromBot(heading, seam)) {
      return;
    }
    Route route = start == null ? null : trip.routeFrom(start, planner);
    if (route == null) {
      return;
    }
    Course course = courseOf(route, start);
    if (!hasSetOut) {
      // A route with no waypoints is a straight run from the start, where the bot may not be yet.
      trip.replaceFrom(route.waypoints.isEmpty() ? 1 : 0, course);
    } else {
      join(course, heading, seam);
    }
    reasons.note(route);
  }

  /**
   * Asks for a squad's route from where the bot is, since a route from the seam would arrive too
   * soon by the run to the seam. Returns false if that route misses the seam, and cannot be joined.
   */
  private boolean rerouteFromBot(int heading, int seam) {
    Location here = senses.location();
    Route route = trip.routeFrom(here, planner);
    waiting.onRoute(route, senses.now());
    if (seam < 0) {
      return true;
    }
    Course course = route == null ? null : courseOf(route, here);
    if (course == null || !course.passes(trip.path.get(seam))) {
      return false;
    }
    join(course.from(trip.path.get(seam)), heading, seam);
    reasons.note(route);
    return true;
  }

  private Course courseOf(Route route, ILocated start) {
    return new Course(route, planner.placesOf(route), start.getLocation());
  }

  private void join(Course course, int heading, int seam) {
    if (trip.replaceFrom(seam + 1, course.after(trip.path.get(seam)))) {
      // The navigator has read one element ahead, and the time allowed was for the old path.
      Internals.assign(navigator, "navigIterator", trip.path.listIterator(heading + 1));
      Internals.assign(navigator, "navigNextNode", null);
      Internals.call(navigator, "prepareNextNode");
      Internals.call(executor, "calculateTimeout");
    }
  }

  private void waitIfDue() {
    if (!planner.isInSquad()) {
      waiting.cancel();
    }
    int heading = executor.getPathElementIndex();
    Location here = senses.location();
    boolean isOnRide = stage().name().endsWith("_MOVER");
    boolean canStop = !isOnRide && !senses.isAirborne() && trip.canStop(heading, here);
    if (waiting.mustStand(BotSenses.vector(here), senses.now(), senses.isInFight(), canStop)) {
      brake.hold();
    } else {
      brake.resume(trip.path.get(Math.max(heading, 0)));
    }
  }

  private Enum<?> stage() {
    return (Enum<?>) Internals.read(navigator, "navigStage");
  }

  /**
   * Ends the navigator's teleport stage. If no waypoint follows the teleporter's exit, Pogamut
   * stays in that stage and throws at the next batch.
   */
  private void finishTeleport() {
    Enum<?> stage = stage();
    if (stage.name().equals("TELEPORT") && Internals.read(navigator, "navigCurrentNode") == null) {
      for (Enum<?> other : stage.getDeclaringClass().getEnumConstants()) {
        if (other.name().equals("NAVIGATING")) {
          Internals.assign(navigator, "navigStage", other);
        }
      }
    }
  }
}
