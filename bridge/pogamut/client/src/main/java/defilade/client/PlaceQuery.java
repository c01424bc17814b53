package defilade.client;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** What kind of place to find: a preset, or criteria of your own. */
public final class PlaceQuery {
  private final String preset;
  private final Map<String, Object> weights = new LinkedHashMap<>();
  private final Map<String, Object> required = new LinkedHashMap<>();
  private final Map<String, Object> ceilings = new LinkedHashMap<>();
  private final Map<String, Object> options = new LinkedHashMap<>();
  private Double withinSeconds;

  /** Returns a preset query: cover, firing, ambush, flank, peek, hold, exit or open. */
  public static PlaceQuery preset(String name) {
    return new PlaceQuery(name);
  }

  /** Returns a query that ranks places by the criteria that you add with {@link #weight}. */
  public static PlaceQuery custom() {
    return new PlaceQuery(null);
  }

  private PlaceQuery(String preset) {
    this.preset = preset;
  }

  public PlaceQuery weight(String criterion, double weight) {
    checkCustom();
    weights.put(criterion, weight);
    return this;
  }

  public PlaceQuery require(String criterion, double least) {
    checkCustom();
    required.put(criterion, least);
    return this;
  }

  public PlaceQuery atMost(String criterion, double greatest) {
    checkCustom();
    ceilings.put(criterion, greatest);
    return this;
  }

  public PlaceQuery withinSeconds(double seconds) {
    checkCustom();
    withinSeconds = seconds;
    return this;
  }

  /** Sets the position that the place should see, or be near. */
  public PlaceQuery target(Vector position) {
    options.put("target", position);
    return this;
  }

  /** Sets the direction in which the target looks, so that a flank can be behind it. */
  public PlaceQuery targetFacing(Vector direction) {
    options.put("target_facing", direction);
    return this;
  }

  public PlaceQuery among(String... waypoints) {
    options.put("among", Arrays.asList(waypoints));
    return this;
  }

  public PlaceQuery count(int most) {
    options.put("count", most);
    return this;
  }

  Map<String, Object> toKeys() {
    Map<String, Object> own = new LinkedHashMap<>();
    own.put("weights", weights);
    own.put("require", required);
    own.put("within_seconds", withinSeconds);
    if (!ceilings.isEmpty()) {
      own.put("at_most", ceilings);
    }
    Map<String, Object> keys = new LinkedHashMap<>(options);
    keys.put("query", preset == null ? own : preset);
    return keys;
  }

  private void checkCustom() {
    if (preset != null) {
      throw new IllegalStateException("A preset has its own criteria. Use PlaceQuery.custom().");
    }
  }
}
