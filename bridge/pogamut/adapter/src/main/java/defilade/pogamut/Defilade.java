package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathPlanner;
import cz.cuni.amis.pogamut.base.agent.navigation.PathExecutorState;
import cz.cuni.amis.pogamut.base.agent.state.level0.IAgentState;
import cz.cuni.amis.pogamut.base.agent.state.level1.IAgentStateDown;
import cz.cuni.amis.pogamut.base.communication.connection.IWorldConnectionAddress;
import cz.cuni.amis.pogamut.base.communication.connection.impl.socket.ISocketConnectionAddress;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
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
  private final Crouching crouching;
  private final PlainPaths plain;
  private final Notices notices;
  private final Reasons reasons;
  private final Map<IUT2004Navigation, Rerouter> rerouters = new IdentityHashMap<>();
  /** When false, the bot moves as it would without Defilade, and only its queries are answered. */
  final boolean givesRoutes = Options.flag("routes", true);
  private volatile Takeover takeover;
  private volatile boolean isExact;
  private boolean hasFailed;

  /** Installs the adapter, for the service that the setting {@code defilade.planner} names. */
  public static Defilade install(UT2004BotModuleController<?> controller) {
    String endpoint = Options.text("planner", PlannerClient.DEFAULT_ENDPOINT);
    return install(controller, endpoint, Options.number("timeout", TIMEOUT_MILLIS));
  }

  /**
   * Installs the adapter and returns it. If the bot already has an adapter, returns that instead.
   */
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
    // Keep the bot's navigation if possible, because the bot's listeners are attached to it.
    navigation =
        present instanceof UT2004Navigation
            ? (UT2004Navigation) present
            : new UT2004Navigation(controller.getBot(), controller.getInfo(), controller.getMove());
    senses = new BotSenses(controller, events);
    crouching = new Crouching(controller.getAct(), events);
    plain = new PlainPaths(controller);
    notices = new Notices(controller.getLog());
    reasons = new Reasons(controller.getLog());
    planner = new TacticalPathPlanner(this, controller, senses, client);
    setProfile(Options.text("profile", null));
    setIntent(Intents.checked("defilade.intent", Options.text("intent", null)));
    setSquad(Options.text("squad", null));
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

  /** Chooses a profile that the service offers, or its default for null. Call it at any time. */
  public Defilade setProfile(String name) {
    planner.setProfile(name);
    return this;
  }

  /**
   * Sets what the bot's trips are for: fight, arrive, escape or roam. With null the planner infers
   * the intent. Call it at any time. The intent is sent with the next request.
   *
   * @throws IllegalArgumentException for any other word
   */
  public Defilade setIntent(String intent) {
    planner.setIntent(loggingRefusal(() -> Intents.checked("The intent", intent)));
    return this;
  }

  /**
   * Makes the bot's trips those of a squad. Team-mates that name the same squad come at their goals
   * from different sides, and wait for each other so as to arrive together. With null or an empty
   * string, the bot leaves its squad. Call it at any time.
   */
  public Defilade setSquad(String name) {
    planner.setSquad("".equals(name) ? null : name);
    return this;
  }

  /** Returns whether the bot is standing to wait for its squad. It is still navigating then. */
  public boolean isWaiting() {
    return rerouters.values().stream().anyMatch(Rerouter::isWaiting);
  }

  /** Sets whether the bot's log gives the reason for each route that is not the shortest. */
  public Defilade setExplain(boolean isWanted) {
    planner.setExplain(isWanted);
    return this;
  }

  /**
   * Sets the match key. Bots share memory in the service only if their keys are equal. With null or
   * an empty string, no key is sent.
   */
  public Defilade setMatchKey(String key) {
    planner.setMatchKey(key);
    return this;
  }

  /** Sets whether a route to a position ends at that position, or at the nearest waypoint. */
  public Defilade setExactGoals(boolean isExact) {
    this.isExact = isExact;
    return this;
  }

  /** Sets whether routes may run straight between waypoints that the game does not link. */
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
      Rerouter rerouter =
          new Rerouter(executor, planner, senses, controller.getAct(), plain, notices, reasons);
      rerouters.put(other, rerouter);
      senses.watch(executor);
      executor.getState().addStrongListener(change -> {
        if (change.getState() == PathExecutorState.PATH_COMPUTED) {
          guarded(() -> rerouter.begin(takeover, isExact));
        } else if (change.getState() == PathExecutorState.SWITCHED_TO_ANOTHER_PATH_ELEMENT) {
          // Waiting for the next batch could run the bot into the wall above a low opening.
          guarded(this::crouchIfLow);
        } else {
          guarded(rerouter::stopWaiting);
        }
      });
    }
    return this;
  }

  public IPathPlanner<NavPoint> getPathPlanner() {
    return planner;
  }

  /** Returns the bot's latest route, or null while Pogamut's own paths are in use. */
  public Route getRoute() {
    return planner.getRoute();
  }

  /** Returns the hints for the bot's current step, or null if it is not on the planner's route. */
  public Hints getHints() {
    for (Rerouter rerouter : rerouters.values()) {
      if (getRoute() != null && rerouter.hints() != null) {
        return rerouter.hints();
      }
    }
    return null;
  }

  /** Returns the places that the query finds for the bot now, or null if there is no answer. */
  public Places findPlaces(PlaceQuery query) {
    return planner.query(bot -> client.findPlaces(bot, query));
  }

  /** Returns the best place for a preset such as cover, or null. {@code target} may be null. */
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

  /** Returns where the bot can first meet an enemy bound for one of these waypoints, or null. */
  public NavPoint intercept(ILocated enemy, NavPoint... enemyGoals) {
    String[] goals = Arrays.stream(enemyGoals).map(Names::of).toArray(String[]::new);
    Vector position = BotSenses.vector(enemy.getLocation());
    Interception meeting = planner.query(bot -> client.intercept(bot, position, 0, goals));
    return meeting == null ? null : waypoint(meeting.waypoint);
  }

  /** Returns Pogamut's object for a waypoint's id, or null if the analysis added the waypoint. */
  public NavPoint waypoint(String id) {
    return planner.waypoint(id);
  }

  /**
   * Runs {@code work}, and logs any IllegalArgumentException before passing it on. Guice, which
   * calls prepareBot, can replace the exception with its own. The bot's log prints nothing that
   * early, so the message goes to Java's log.
   */
  private static <T> T loggingRefusal(Supplier<T> work) {
    try {
      return work.get();
    } catch (IllegalArgumentException refusal) {
      Logger.getLogger("defilade").severe("Defilade: " + refusal.getMessage());
      throw refusal;
    }
  }

  /** Returns the match key of the bot's game server, or null if it has no socket address. */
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
    crouchIfLow();
  }

  private void crouchIfLow() {
    Location here = controller.getInfo().getLocation();
    if (here != null) {
      crouching.update(rerouters.values().stream().anyMatch(each -> each.isWayLow(here)));
    }
  }

  /**
   * Runs {@code work} and catches its exceptions, since Pogamut kills a bot whose listener throws.
   */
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

  /** Undoes Pogamut's switch to a navmesh, which it makes after the bot spawns if it finds one. */
  private void keepToWaypoints() {
    if (controller.getNavigation() == controller.getNMNav()) {
      Internals.assign(UT2004BotModuleController.class, controller, "navigation", navigation);
    }
  }
}
