package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathPlanner;
import cz.cuni.amis.pogamut.base.agent.navigation.PathExecutorState;
import cz.cuni.amis.pogamut.base.agent.state.level0.IAgentState;
import cz.cuni.amis.pogamut.base.agent.state.level1.IAgentStateDown;
import cz.cuni.amis.pogamut.base.communication.connection.IWorldConnectionAddress;
import cz.cuni.amis.pogamut.base.communication.connection.impl.socket.ISocketConnectionAddress;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004Navigation;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004PathExecutor;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.UT2004Navigation;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.EndMessage;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import defilade.client.ClientKey;
import defilade.client.Hints;
import defilade.client.Interception;
import defilade.client.MatchKeys;
import defilade.client.PlaceQuery;
import defilade.client.Places;
import defilade.client.PlannerClient;
import defilade.client.Route;
import defilade.client.Vector;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Tactical routes for one Pogamut bot. Call {@code Defilade.install(this)} in its prepareBot. */
public final class Defilade {
  private static final int TIMEOUT_MILLIS = 100;

  private final UT2004BotModuleController<?> controller;
  private final PlannerClient client;
  private final Events events;
  private final UT2004Navigation navigation;
  private final TacticalPathPlanner planner;
  private final BotSenses senses;
  private final PlainPaths plain;
  private final Notices notices;
  private final Reasons reasons;
  private final Map<IUT2004Navigation, Rerouter> rerouters = new IdentityHashMap<>();
  /** If not, the bot moves as it would without Defilade, and only its queries are answered. */
  final boolean givesRoutes = Options.flag("routes", true);
  private volatile Takeover takeover;
  private volatile boolean isExact;
  private boolean hasFailed;

  /** With the service that {@code defilade.planner} names, or the default. */
  public static Defilade install(UT2004BotModuleController<?> controller) {
    String endpoint = Options.text("planner", PlannerClient.DEFAULT_ENDPOINT);
    return install(controller, endpoint, Options.number("timeout", TIMEOUT_MILLIS));
  }

  /** A bot that has been given Defilade already keeps the one that it has. */
  public static Defilade install(
      UT2004BotModuleController<?> controller, String endpoint, int timeoutMillis) {
    IUT2004Navigation present = controller.getNavigation();
    if (present == null) {
      throw new IllegalStateException("The bot has no modules yet. Install in its prepareBot.");
    }
    if ((Object) present.getPathPlanner() instanceof TacticalPathPlanner) {
      return ((TacticalPathPlanner) (Object) present.getPathPlanner()).owner;
    }
    String keyFile = Options.text("key", null);
    ClientKey key = keyFile == null ? null : ClientKey.read(Paths.get(keyFile));
    return loggingRefusal(
        () -> new Defilade(controller, new PlannerClient(endpoint, timeoutMillis, key)));
  }

  private Defilade(UT2004BotModuleController<?> controller, PlannerClient client) {
    this.controller = controller;
    this.client = client;
    events = new Events(controller.getWorldView());
    IUT2004Navigation present = controller.getNavigation();
    // The bot's own object is kept if it can be, since its author's listeners hang on it.
    navigation =
        present instanceof UT2004Navigation
            ? (UT2004Navigation) present
            : new UT2004Navigation(controller.getBot(), controller.getInfo(), controller.getMove());
    senses = new BotSenses(controller, events);
    plain = new PlainPaths(controller);
    notices = new Notices(controller.getLog());
    reasons = new Reasons(controller.getLog());
    planner = new TacticalPathPlanner(this, controller, senses, client);
    setProfile(Options.text("profile", null));
    setIntent(Intents.checked("defilade.intent", Options.text("intent", null)));
    setExplain(Options.flag("explain", false));
    setMatchKey(Options.text("match", keyOfServer()));
    setExactGoals(Options.flag("exact", true));
    setShortcuts(Options.flag("shortcuts", false));
    String paths = Options.choice("takeover", "shortest", "none", "shortest", "all");
    setTakeover(Takeover.valueOf(paths.toUpperCase(Locale.ROOT)));
    if (givesRoutes) {
      Internals.assign(UT2004Navigation.class, navigation, "pathPlanner", planner);
      attach(navigation).attach(controller.getNMNav());
      keepToWaypoints();
    }
    events.on(EndMessage.class, end -> guarded(givesRoutes ? this::afterBatch : senses::look));
    // This strong listener also keeps the adapter alive for an author who stores no reference.
    controller.getBot().getState().addStrongListener(this::closeIfDown);
  }

  /** A name that the service offers, or null for its default. It may change at any time. */
  public Defilade setProfile(String name) {
    planner.setProfile(name);
    return this;
  }

  /**
   * Says what the bot means by its trips: fight, arrive, escape or roam. With null the planner infers
   * the intent. It may change at any time, and is sent with the next request.
   *
   * @throws IllegalArgumentException for any other word
   */
  public Defilade setIntent(String intent) {
    planner.setIntent(loggingRefusal(() -> Intents.checked("The intent", intent)));
    return this;
  }

  /** Whether the bot's log says why, each time that it takes a route other than the shortest. */
  public Defilade setExplain(boolean isWanted) {
    planner.setExplain(isWanted);
    return this;
  }

  /** Bots share memory only with those that send the same key. Null or an empty one sends none. */
  public Defilade setMatchKey(String key) {
    planner.setMatchKey(key);
    return this;
  }

  /** Whether a route leads to a goal off the waypoints itself, or only to the nearest waypoint. */
  public Defilade setExactGoals(boolean isExact) {
    this.isExact = isExact;
    return this;
  }

  /** Whether routes may run straight between waypoints that the game does not link. */
  public Defilade setShortcuts(boolean areAllowed) {
    planner.setShortcuts(areAllowed);
    return this;
  }

  public Defilade setTakeover(Takeover paths) {
    takeover = paths;
    return this;
  }

  /** Also routes the trips of a navigation that the bot has made for itself. */
  public Defilade attach(IUT2004Navigation other) {
    if (givesRoutes && other != null && !rerouters.containsKey(other)) {
      IUT2004PathExecutor<ILocated> executor = other.getPathExecutor();
      Rerouter rerouter = new Rerouter(executor, planner, plain, notices, reasons);
      rerouters.put(other, rerouter);
      senses.watch(executor);
      executor.getState().addStrongListener(change -> {
        if (change.getState() == PathExecutorState.PATH_COMPUTED) {
          guarded(() -> rerouter.begin(takeover, isExact));
        }
      });
    }
    return this;
  }

  public IPathPlanner<NavPoint> getPathPlanner() {
    return planner;
  }

  /** The planner's latest route for the bot, or null while Pogamut's own paths are in use. */
  public Route getRoute() {
    return planner.getRoute();
  }

  /** For the step that the bot is on, or null if it is not on the planner's route. */
  public Hints getHints() {
    for (Rerouter rerouter : rerouters.values()) {
      if (getRoute() != null && rerouter.hints() != null) {
        return rerouter.hints();
      }
    }
    return null;
  }

  /** The places that the query finds for the bot as it is now, or null if there is no answer. */
  public Places findPlaces(PlaceQuery query) {
    return planner.query(bot -> client.findPlaces(bot, query));
  }

  /** The best place of a preset, such as cover, or null. {@code target} may be null. */
  public NavPoint findPlace(String preset, ILocated target) {
    Vector seen = target == null ? null : BotSenses.vector(target.getLocation());
    Places places = findPlaces(PlaceQuery.preset(preset).target(seen));
    if (places == null) {
      return null;
    }
    // With shortcuts, the best place may be a waypoint that the analysis added.
    Stream<NavPoint> ranked = places.spots.stream().map(spot -> waypoint(spot.waypoint));
    return ranked.filter(Objects::nonNull).findFirst().orElse(null);
  }

  /** Where the bot can first meet an enemy that makes for one of these waypoints, or null. */
  public NavPoint intercept(ILocated enemy, NavPoint... enemyGoals) {
    String[] goals = Arrays.stream(enemyGoals).map(Names::of).toArray(String[]::new);
    Vector position = BotSenses.vector(enemy.getLocation());
    Interception meeting = planner.query(bot -> client.intercept(bot, position, 0, goals));
    return meeting == null ? null : waypoint(meeting.waypoint);
  }

  /** Pogamut's own object for an id in an answer. Null for a waypoint that the analysis added. */
  public NavPoint waypoint(String id) {
    return planner.waypoint(id);
  }

  /**
   * Guice runs prepareBot, and can hide an exception from there behind an exception of its own. The
   * bot's log prints nothing that early, so the refusal goes to Java's own log.
   */
  private static <T> T loggingRefusal(Supplier<T> work) {
    try {
      return work.get();
    } catch (IllegalArgumentException refusal) {
      Logger.getLogger("defilade").severe("Defilade: " + refusal.getMessage());
      throw refusal;
    }
  }

  /** The key of the bot's game server, or null if the bot does not reach it by a socket. */
  private String keyOfServer() {
    IWorldConnectionAddress address = controller.getBot().getParams().getWorldAddress();
    if (!(address instanceof ISocketConnectionAddress)) {
      return null;
    }
    ISocketConnectionAddress server = (ISocketConnectionAddress) address;
    return MatchKeys.ofServer(server.getHost(), server.getPort());
  }

  private void closeIfDown(IAgentState state) {
    if (state instanceof IAgentStateDown) {
      client.close();
    }
  }

  private void afterBatch() {
    keepToWaypoints();
    attach(controller.getNavigation());
    senses.look();
    boolean isNavigating = false;
    for (Map.Entry<IUT2004Navigation, Rerouter> each : rerouters.entrySet()) {
      each.getValue().afterBatch();
      isNavigating |= each.getKey().isNavigating() || each.getKey().getPathExecutor().isExecuting();
    }
    if (senses.hasSpawned()) {
      notices.watch(BotSenses.vector(controller.getInfo().getLocation()), isNavigating);
    }
  }

  /** Pogamut kills a bot whose listener throws. */
  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException fault) {
      if (!hasFailed) {
        hasFailed = true;
        controller.getLog().log(Level.SEVERE, "Defilade could not replan: " + fault, fault);
      }
    }
  }

  /** Once a bot has spawned, Pogamut switches to a navmesh if it finds one. */
  private void keepToWaypoints() {
    if (controller.getNavigation() == controller.getNMNav()) {
      Internals.assign(UT2004BotModuleController.class, controller, "navigation", navigation);
    }
  }
}
