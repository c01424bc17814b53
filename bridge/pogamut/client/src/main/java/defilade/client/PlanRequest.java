package defilade.client;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A request for a route. All but its two ends is optional, and a null is left out. */
public final class PlanRequest {
  private final Section request = new Section();
  private final Section state = new Section();
  private final Section restrictions = new Section();

  public PlanRequest(Vector position, String... goals) {
    request.set("position", position).set("goals", new ArrayList<>(Arrays.asList(goals)));
  }

  public PlanRequest(String waypoint, String... goals) {
    request.set("position", waypoint).set("goals", new ArrayList<>(Arrays.asList(goals)));
  }

  /** Adds a goal that need not be a waypoint. The route leads to the spot itself. */
  public PlanRequest goal(Vector position) {
    return add(request, "goals", position);
  }

  public PlanRequest map(String name) {
    return set(request, "map", name);
  }

  /** With a name, the service remembers the bot between requests. */
  public PlanRequest bot(String name) {
    return set(request, "bot", name);
  }

  /** Bots share memory only with those that send the same key. An empty one is left out. */
  public PlanRequest match(String key) {
    return set(request, "match", "".equals(key) ? null : key);
  }

  /**
   * With false, a route to a position ends at the waypoint nearest to it. By default it ends at the
   * position itself, and so may have more steps than waypoints, or no waypoints at all.
   */
  public PlanRequest exact(boolean isExact) {
    return set(request, "exact", isExact);
  }

  /** Whether a found route comes with its {@link Route#explanation}. The default is false. */
  public PlanRequest explain(boolean isWanted) {
    return set(request, "explain", isWanted ? true : null);
  }

  public PlanRequest profile(String name) {
    return set(request, "profile", name);
  }

  /** Lets the route run straight between waypoints that the game does not link. */
  public PlanRequest shortcuts() {
    return set(request, "shortcuts", true);
  }

  public PlanRequest time(double gameSeconds) {
    return set(request, "time", gameSeconds);
  }

  public PlanRequest health(double points) {
    return set(state, "health", points);
  }

  public PlanRequest armor(double points) {
    return set(state, "armor", points);
  }

  public PlanRequest team(int team) {
    return set(state, "team", team);
  }

  public PlanRequest facing(Vector direction) {
    return set(state, "facing", direction);
  }

  /** The one in hand, by its class or its pickup's class. */
  public PlanRequest weapon(String type, double ammo) {
    return set(state, "weapon", type).set(state, "ammo", ammo);
  }

  public PlanRequest carriedWeapon(String type) {
    return add(state, "weapons", type);
  }

  /** The server leaves weapons lying when they are taken. */
  public PlanRequest weaponStay() {
    return set(state, "weapon_stay", true);
  }

  /** Captures decide the match. */
  public PlanRequest flagGame() {
    return set(state, "flag_game", true);
  }

  public PlanRequest hasFlag() {
    return set(state, "has_flag", true);
  }

  /** One of fight, arrive, escape and roam. The planner infers it otherwise. */
  public PlanRequest intent(String intent) {
    return set(state, "intent", intent);
  }

  /** An enemy that the bot sees now. */
  public PlanRequest visibleEnemy(String id, Vector position, String weapon) {
    return add(request, "enemies", enemy(id, position, weapon).set("visible", true).values);
  }

  /** An enemy that was seen or heard there at that game time. Its id is null if unknown. */
  public PlanRequest knownEnemy(String id, Vector position, String weapon, double time) {
    return add(request, "enemies", enemy(id, position, weapon).set("time", time).values);
  }

  public PlanRequest teammate(Vector position) {
    return add(state, "teammates", position);
  }

  /** A ball to keep out of. With a velocity it is a projectile, and the ball is its splash. */
  public PlanRequest zone(Vector position, double radius, Vector velocity) {
    Section zone = new Section().set("position", position).set("radius", radius);
    return add(state, "zones", zone.set("velocity", velocity).values);
  }

  /** The bot has died since its last request. */
  public PlanRequest died() {
    return set(state, "died", true);
  }

  public PlanRequest killed(String enemyId) {
    return add(state, "killed", enemyId);
  }

  /** A pickup's id, or its waypoint's, here and in {@link #pickupTaken}. */
  public PlanRequest pickupSeen(String id, boolean isThere) {
    return add(state, isThere ? "pickups_present" : "pickups_absent", id);
  }

  public PlanRequest pickupTaken(String id) {
    return add(state, "pickups_taken", id);
  }

  /** The bot got stuck on this link, and will avoid it for a while. */
  public PlanRequest failedLink(String from, String to) {
    return add(state, "failed_links", Arrays.asList(from, to));
  }

  public PlanRequest excludedLink(String from, String to) {
    return add(restrictions, "excluded_links", Arrays.asList(from, to));
  }

  Map<String, Object> toMessage() {
    Map<String, Object> message = new LinkedHashMap<>(request.values);
    message.put("op", "plan");
    message.put("state", state.values);
    if (!restrictions.values.isEmpty()) {
      message.put("restrictions", restrictions.values);
    }
    return message;
  }

  /** Returns a message for another op, without the keys that only a plan has. */
  Map<String, Object> toQuery(String op) {
    Map<String, Object> message = toMessage();
    message.keySet().removeAll(Arrays.asList("goals", "exact", "explain"));
    message.put("op", op);
    return message;
  }

  private static Section enemy(String id, Vector position, String weapon) {
    return new Section().set("position", position).set("id", id).set("weapon", weapon);
  }

  private PlanRequest set(Section section, String key, Object value) {
    section.set(key, value);
    return this;
  }

  @SuppressWarnings("unchecked")
  private PlanRequest add(Section section, String key, Object item) {
    ((List<Object>) section.values.computeIfAbsent(key, absent -> new ArrayList<>())).add(item);
    return this;
  }

  private static final class Section {
    final Map<String, Object> values = new LinkedHashMap<>();

    Section set(String key, Object value) {
      values.compute(key, (same, old) -> value);
      return this;
    }
  }
}
