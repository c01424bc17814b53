package defilade.client;

import java.util.LinkedHashMap;
import java.util.Map;

/** A team-mate to follow. If it asks the same service for its routes, its id is enough. */
public final class Leader {
  private final Map<String, Object> fields = new LinkedHashMap<>();

  /** {@code id} is the name that the leader's own requests give to {@link PlanRequest#bot}. */
  public Leader(String id) {
    fields.put("id", id);
  }

  /** Sets where the leader was last seen. */
  public Leader position(Vector position) {
    return set("position", position);
  }

  public Leader velocity(Vector velocity) {
    return set("velocity", velocity);
  }

  /** Sets where the leader must be heading, such as a flag carrier's base. */
  public Leader goal(Vector position) {
    return set("goal", position);
  }

  public Leader goal(String waypoint) {
    return set("goal", waypoint);
  }

  /** Sets the game time at which the leader was seen. Without it, the leader is seen now. */
  public Leader time(double gameSeconds) {
    return set("time", gameSeconds);
  }

  Map<String, Object> toValue() {
    return fields;
  }

  private Leader set(String key, Object value) {
    fields.compute(key, (same, old) -> value);
    return this;
  }
}
