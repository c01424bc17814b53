package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathFuture;
import cz.cuni.amis.pogamut.base.agent.navigation.IPathPlanner;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.UT2004EdgeChecker;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPointNeighbourLink;
import defilade.client.PlanRequest;
import defilade.client.PlannerClient;
import defilade.client.PlannerException;
import defilade.client.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Gives Pogamut the service's routes, or Pogamut's own shortest path when there is no route. */
final class TacticalPathPlanner implements IPathPlanner<NavPoint> {
  private static final int MOST_TRIES = 8;

  /** A query to the service. Its argument describes the bot's current state. */
  interface Query<T> {
    T askFor(PlanRequest bot) throws PlannerException;
  }

  final Defilade owner;

  private final UT2004BotModuleController<?> controller;
  private final BotSenses senses;
  private final FailSafeRoutes routes;
  private final BarredLinks barred = new BarredLinks(this::isUsable);
  private final Map<String, NavPoint> waypoints = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private volatile String profile;
  private volatile String intent;
  private volatile String matchKey;
  private volatile String squad;
  private volatile boolean takesShortcuts;
  private volatile boolean explains;
  private volatile Route route;

  TacticalPathPlanner(
      Defilade owner,
      UT2004BotModuleController<?> controller,
      BotSenses senses,
      PlannerClient client) {
    this.owner = owner;
    this.controller = controller;
    this.senses = senses;
    Supplier<String> greeting = () -> greeting(client.getEndpoint());
    routes = new FailSafeRoutes(client::plan, controller.getLog(), greeting, System::nanoTime);
  }

  @Override
  public IPathFuture<NavPoint> computePath(NavPoint from, NavPoint to) {
    List<NavPoint> path = null;
    if (from != null && to != null && senses.hasSpawned()) {
      Supplier<PlanRequest> ends = () -> new PlanRequest(Names.of(from), Names.of(to));
      // A path that does not start at the bot must not change the service's memory of the bot.
      path =
          pathOf(
              from == controller.getInfo().getNearestNavPoint()
                  ? routeForBot(ends)
                  : ask(() -> senses.describe(ends.get())));
    }
    if (path == null) {
      List<NavPoint> plain = controller.getFwMap().getPath(from, to);
      path = plain == null ? null : new ArrayList<>(plain);
    }
    return new OwnPath(from, to, path);
  }

  /** Returns plain travel distance, so that the bot chooses the same goals as without Defilade. */
  @Override
  public double getDistance(NavPoint from, NavPoint to) {
    return controller.getFwMap().getDistance(from, to);
  }

  /** Returns the bot's route, or null if the service has no route that the bot can follow. */
  synchronized Route routeForBot(Supplier<PlanRequest> ends) {
    route = ask(() -> senses.report(ends.get()).explain(explains).squad(squad));
    return route;
  }

  Route getRoute() {
    return route;
  }

  void setProfile(String name) {
    profile = name;
  }

  void setIntent(String word) {
    intent = word;
  }

  void setSquad(String name) {
    squad = name;
  }

  boolean isInSquad() {
    return squad != null;
  }

  void setExplain(boolean isWanted) {
    explains = isWanted;
  }

  void setMatchKey(String key) {
    matchKey = key;
  }

  void setShortcuts(boolean areAllowed) {
    takesShortcuts = areAllowed;
  }

  /** Returns the answer, or null if the bot has not spawned or the service does not answer. */
  synchronized <T> T query(Query<T> query) {
    if (!senses.hasSpawned()) {
      return null;
    }
    PlanRequest here = new PlanRequest(BotSenses.vector(controller.getInfo().getLocation()));
    // A squad learns of a death only from a request for a route. Its members would otherwise wait.
    UnaryOperator<PlanRequest> report = isInSquad() ? senses::reportKeepingDeath : senses::report;
    return routes.query(() -> query.askFor(withSettings(report.apply(here))));
  }

  private String greeting(String endpoint) {
    return String.format(
        "Defilade is active%s: service %s, level %s, %s.",
        owner.givesRoutes ? "" : " for queries only",
        endpoint,
        controller.getGame().getMapName(),
        profile == null ? "the service's default profile" : "profile " + profile);
  }

  private PlanRequest withSettings(PlanRequest request) {
    barred.restrict(request).profile(profile).intent(intent).match(matchKey);
    return takesShortcuts ? request.shortcuts() : request;
  }

  private synchronized Route ask(Supplier<PlanRequest> request) {
    for (int tries = 0; owner.givesRoutes && tries < MOST_TRIES; tries++) {
      Route answer = routes.plan(() -> withSettings(request.get()));
      if (answer == null || !Routes.canFollow(answer, id -> waypoint(id) != null)) {
        return null;
      }
      if (barred.admit(answer.waypoints, step -> answer.steps.get(step).hints.shortcut)) {
        return answer;
      }
    }
    return null;
  }

  /** Returns a place for each waypoint: Pogamut's own object, or else a bare location. */
  List<ILocated> placesOf(Route answer) {
    List<ILocated> places = new ArrayList<>();
    for (int i = 0; i < answer.waypoints.size(); i++) {
      String id = answer.waypoints.get(i);
      NavPoint known = waypoint(id);
      places.add(known != null ? known : new AddedWaypoint(id, answer.steps.get(i).position));
    }
    return places;
  }

  /**
   * Returns null for a route through an added waypoint, which a list of NavPoints cannot hold. The
   * trip then begins with Pogamut's path, and {@link Rerouter} replaces it before the bot moves.
   */
  private List<NavPoint> pathOf(Route answer) {
    if (answer == null) {
      return null;
    }
    List<NavPoint> path = new ArrayList<>();
    answer.waypoints.forEach(id -> path.add(waypoint(id)));
    return path.contains(null) ? null : path;
  }

  private boolean isUsable(String fromId, String toId) {
    NavPoint from = waypoint(fromId);
    NavPoint to = waypoint(toId);
    NavPointNeighbourLink link =
        from == null || to == null ? null : from.getOutgoingEdges().get(to.getId());
    return link != null && UT2004EdgeChecker.checkLink(link);
  }

  /**
   * Returns the waypoint with this id, or null. Letter case is ignored, because an id holds the
   * level's name as it was typed when the server was started.
   */
  synchronized NavPoint waypoint(String id) {
    if (waypoints.isEmpty()) {
      for (NavPoint known : controller.getNavPoints().getNavPoints().values()) {
        waypoints.put(Names.of(known), known);
      }
    }
    return waypoints.get(id);
  }
}
