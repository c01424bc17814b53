package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathPlanner;
import cz.cuni.amis.pogamut.base.agent.state.level0.IAgentState;
import cz.cuni.amis.pogamut.base.agent.state.level1.IAgentStateDown;
import cz.cuni.amis.pogamut.base.communication.connection.IWorldConnectionAddress;
import cz.cuni.amis.pogamut.base.communication.connection.impl.socket.ISocketConnectionAddress;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004Navigation;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.UT2004Navigation;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.EndMessage;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import defilade.client.Hints;
import defilade.client.MatchKeys;
import defilade.client.PlannerClient;
import defilade.client.Route;
import java.lang.reflect.Field;
import java.util.logging.Level;

/** Tactical routes for one Pogamut bot. Call {@code Defilade.install(this)} in its prepareBot. */
public final class Defilade {
  private static final int TIMEOUT_MILLIS = 100;

  private final UT2004BotModuleController<?> controller;
  private final PlannerClient client;
  private final Events events;
  private final UT2004Navigation navigation;
  private final TacticalPathPlanner planner;
  private final BotSenses senses;
  private final Replanner replanner;
  private boolean hasFailed;

  /** With the service named by the system property {@code defilade.planner}, or the default. */
  public static Defilade install(UT2004BotModuleController<?> controller) {
    String endpoint = System.getProperty("defilade.planner", PlannerClient.DEFAULT_ENDPOINT);
    return install(controller, endpoint, TIMEOUT_MILLIS);
  }

  public static Defilade install(
      UT2004BotModuleController<?> controller, String endpoint, int timeoutMillis) {
    if (controller.getNavigation() == null) {
      throw new IllegalStateException("The bot has no modules yet. Install in its prepareBot.");
    }
    return new Defilade(controller, new PlannerClient(endpoint, timeoutMillis));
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
    senses = new BotSenses(controller, events, navigation.getPathExecutor());
    FailSafeRoutes routes = new FailSafeRoutes(client::plan, controller.getLog(), System::nanoTime);
    planner = new TacticalPathPlanner(controller, senses, routes);
    replanner = new Replanner(controller.getInfo(), navigation.getPathExecutor(), planner);
    setProfile(System.getProperty("defilade.profile"));
    setMatchKey(System.getProperty("defilade.match", keyOfServer()));
    assign(UT2004Navigation.class, "pathPlanner", navigation, planner);
    keepToWaypoints();
    events.on(EndMessage.class, end -> afterBatch());
    // This strong listener also keeps the adapter alive for an author who stores no reference.
    controller.getBot().getState().addStrongListener(this::closeIfDown);
  }

  /** A name that the service offers, or null for its default. It may change at any time. */
  public Defilade setProfile(String name) {
    planner.setProfile(name);
    return this;
  }

  /** Bots share memory only with those that send the same key. Null or an empty one sends none. */
  public Defilade setMatchKey(String key) {
    planner.setMatchKey(key);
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
    Route route = getRoute();
    NavPoint heading = replanner.heading();
    for (int i = 0; route != null && heading != null && i < route.steps.size(); i++) {
      if (route.waypoints.get(i).equalsIgnoreCase(Names.of(heading))) {
        return route.steps.get(i).hints;
      }
    }
    return null;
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
    try {
      keepToWaypoints();
      senses.look();
      replanner.replan();
    } catch (RuntimeException fault) {
      // Pogamut kills a bot whose listener throws.
      if (!hasFailed) {
        hasFailed = true;
        controller.getLog().log(Level.SEVERE, "Defilade could not replan: " + fault, fault);
      }
    }
  }

  /** Once a bot has spawned, Pogamut switches to a navmesh if it finds one. */
  private void keepToWaypoints() {
    if (controller.getNavigation() == controller.getNMNav()) {
      assign(UT2004BotModuleController.class, "navigation", controller, navigation);
    }
  }

  /** Pogamut has no setter for either field. */
  private static void assign(Class<?> owner, String name, Object target, Object value) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      field.set(target, value);
    } catch (ReflectiveOperationException fault) {
      throw new IllegalStateException(
          "This Pogamut has no " + owner.getSimpleName() + "." + name + ". Use 3.8.1.", fault);
    }
  }
}
