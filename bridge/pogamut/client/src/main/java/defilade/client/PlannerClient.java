package defilade.client;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.msgpack.core.MessagePackException;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/**
 * A client of {@code defilade serve}. It connects in the background and reconnects by itself. No
 * call outlasts the timeout, and a late reply is dropped. Threads may share it.
 */
public final class PlannerClient implements AutoCloseable {
  public static final String DEFAULT_ENDPOINT = "tcp://127.0.0.1:5770";

  private static final int VERSION = 1;
  private static final int HANDSHAKE_MILLIS = 1000;
  private static final ZMQ.Context CONTEXT = ZMQ.context(1);

  private final String endpoint;
  private final int timeoutMillis;
  private final ClientKey key;
  private ZMQ.Socket socket;
  private long lastId;

  public PlannerClient(String endpoint, int timeoutMillis) {
    this(endpoint, timeoutMillis, null);
  }

  /**
   * Connects with a key, for a service that was started with {@code --keys}. The key may be null.
   */
  public PlannerClient(String endpoint, int timeoutMillis, ClientKey key) {
    if (timeoutMillis <= 0) {
      throw new IllegalArgumentException("The timeout must be above 0, not " + timeoutMillis + ".");
    }
    this.endpoint = endpoint;
    this.timeoutMillis = timeoutMillis;
    this.key = key;
    socket = connect();
  }

  public String getEndpoint() {
    return endpoint;
  }

  /** Returns the names of the service's maps. The service answers once it is ready to plan. */
  public List<String> ping() throws PlannerException {
    return call(Collections.singletonMap("op", "ping"), reply -> reply.texts("maps"));
  }

  public Route plan(PlanRequest request) throws PlannerException {
    return call(request.toMessage(), Route::new);
  }

  /**
   * Returns a route for each member, in order. The routes come at one goal from different sides,
   * and their delays have the members arrive together. The service remembers nothing of the call.
   *
   * <p>The goals, map, profile, restrictions, {@code exact}, {@code explain} and {@code shortcuts}
   * hold for the whole squad, so it is enough that one member sets them.
   *
   * @throws IllegalArgumentException if two members set one of those to different values
   */
  public List<Route> planSquad(List<PlanRequest> members) throws PlannerException {
    return call(
        PlanRequest.toSquad(members),
        reply -> reply.list("routes", route -> new Route(new Fields(route))));
  }

  /**
   * Returns the next few seconds of a route that stays with a team-mate. It is unreachable if the
   * service knows nothing of the leader. {@code bot} needs its team, and its goals are not used.
   */
  public Route follow(PlanRequest bot, Leader leader) throws PlannerException {
    return call(bot.toFollow(leader), Route::new);
  }

  /** Returns where the bot believes an enemy to be. Only its name, match and map are used. */
  public Belief belief(PlanRequest bot, String enemyId) throws PlannerException {
    Map<String, Object> message = bot.toQuery("belief");
    message.keySet().retainAll(Arrays.asList("op", "bot", "match", "map"));
    message.put("enemy", enemyId);
    return call(message, Belief::new);
  }

  /** Returns the best places. {@code bot} gives the bot's state, and its goals are not used. */
  public Places findPlaces(PlanRequest bot, PlaceQuery query) throws PlannerException {
    Map<String, Object> message = bot.toQuery("places");
    message.putAll(query.toKeys());
    return call(message, Places::new);
  }

  /**
   * Returns a place that the bot can reach {@code margin} seconds before an enemy who is bound for
   * one of these waypoints, or null. The goals of {@code bot} are not used.
   */
  public Interception intercept(PlanRequest bot, Vector enemy, double margin, String... enemyGoals)
      throws PlannerException {
    Map<String, Object> message = bot.toQuery("intercept");
    message.put("enemy", enemy);
    message.put("goals", Arrays.asList(enemyGoals));
    message.put("margin", margin);
    return call(
        message,
        reply -> reply.has("interception") ? new Interception(reply.map("interception")) : null);
  }

  @Override
  public synchronized void close() {
    if (socket != null) {
      socket.close();
      socket = null;
    }
  }

  private synchronized <T> T call(Map<String, Object> body, Function<Fields, T> read)
      throws PlannerException {
    if (socket == null) {
      throw new PlannerException("closed", "The client is closed.");
    }
    Map<String, Object> request = new LinkedHashMap<>(body);
    request.put("v", VERSION);
    request.put("id", ++lastId);
    socket.send(Encoding.encode(request), ZMQ.DONTWAIT);
    try {
      Fields reply = awaitReply();
      if (!reply.flag("ok")) {
        Fields error = reply.map("error");
        throw new PlannerException(error.text("code"), error.text("message"));
      }
      return read.apply(reply);
    } catch (IOException | MessagePackException fault) {
      throw new PlannerException(
          "bad_reply", endpoint + " does not answer like a Defilade service: " + fault + ".");
    }
  }

  private Fields awaitReply() throws IOException, PlannerException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    for (long left = timeoutMillis; left > 0; left = millisUntil(deadline)) {
      socket.setReceiveTimeOut((int) left);
      byte[] message = socket.recv();
      Fields reply = message == null ? null : Fields.decode(message);
      // A request that could not be read at all is answered without an id.
      if (reply != null && (!reply.has("id") || reply.number("id") == lastId)) {
        return reply;
      }
    }
    // Replace the socket, or the stale request would stay queued and reach a restarted service.
    socket.close();
    socket = connect();
    String hint = key == null ? "" : " Is this its key?";
    throw new PlannerException(
        "timeout",
        "No answer from " + endpoint + " in " + timeoutMillis + " ms. Is `defilade serve` running?"
            + hint);
  }

  private static long millisUntil(long deadline) {
    return TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
  }

  private ZMQ.Socket connect() {
    ZMQ.Socket socket = CONTEXT.socket(SocketType.DEALER);
    socket.setLinger(0);
    socket.setHandshakeIvl(HANDSHAKE_MILLIS);
    if (key != null) {
      key.applyTo(socket);
    }
    try {
      if (socket.connect(endpoint)) {
        return socket;
      }
    } catch (IllegalArgumentException | ZMQException malformed) {
      // Reported below, with the form that is wanted.
    }
    socket.close();
    throw new IllegalArgumentException(
        "Cannot connect to '" + endpoint + "'. The form is " + DEFAULT_ENDPOINT + ".");
  }
}
