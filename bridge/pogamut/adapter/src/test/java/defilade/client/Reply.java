package defilade.client;

import com.google.gson.Gson;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes a route for a test. It is in the client's package, since Route's constructor is. */
public final class Reply {
  private final Map<String, Object> fields =
      parse(
          "status: found, length: 0, seconds: 0, cost: 0, expected_damage: 0, shortfall: 0,"
              + " stops: [], intent: arrive");

  /** A found route through these waypoints. A star before an id marks its step as a shortcut. */
  public Reply(String... ids) {
    List<String> waypoints = new ArrayList<>();
    List<Object> steps = new ArrayList<>();
    for (String id : ids) {
      waypoints.add(id.replace("*", ""));
      String hints = "{shortcut: " + id.startsWith("*") + "}";
      steps.add(parse("position: [0, 0, 0], move: walk, hints: " + hints));
    }
    fields.put("waypoints", waypoints);
    fields.put("steps", steps);
  }

  /** Sets the fields that this lenient JSON gives, written without its outer braces. */
  public Reply with(String json) {
    fields.putAll(parse(json));
    return this;
  }

  public Route route() {
    try {
      return new Route(Fields.decode(Encoding.encode(fields)));
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  private static Map<String, Object> parse(String json) {
    return new Gson().fromJson("{" + json + "}", new TypeToken<Map<String, Object>>() {});
  }
}
