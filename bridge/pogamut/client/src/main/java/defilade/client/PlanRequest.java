package defilade.client;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A request for a route. Only the start and goals are required, and a null value is left out. */
public final class PlanRequest {
  private static final List<String> KEYS_OF_A_WHOLE_SQUAD =
      Arrays.asList("goals", "map", "profile", "restrictions", "exact", "explain", "shortcuts");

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

  /** Names the bot, so that the service remembers it between requests. */
  public PlanRequest bot(String name) {
    return set(request, "bot", name);
  }

  /**
   * Sets the match key. Bots share memory only if their keys are equal. An empty key is not sent.
   */
  public PlanRequest match(String key) {
    return set(request, "match", "".equals(key) ? null : key);
  }

  /**
   * Names the bot's squad. Bots of one match and team that name the same squad spread out, and get
   * a {@link Route#delay} by which they arrive together. The request must also name its bot.
   */
  public PlanRequest squad(String name) {
    return set(request, "squad", name);
  }

  /**
   * With false, a route to a position ends at the waypoint nearest to it. By default it ends at the
   * position itself, and so may have more steps than waypoints, or no waypoints at all.
   */
  public PlanRequest exact(boolean isExact) {
    return set(request, "exact", isExact);
  }

  /** Sets whether a found route has an {@link Route#explanation}. The default is false. */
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

  /** Sets the game time of the match's last restart. Super pickups appear 30.5 s after it. */
  public PlanRequest matchStart(double gameSeconds) {
    return set(state, "match_start", gameSeconds == 0 ? null : gameSeconds);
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

  /** Sets the weapon that the bot would fight with, by its class or by its pickup's class. */
  public PlanRequest weapon(String type, double ammo) {
    return set(state, "weapon", type).set(state, "ammo", ammo);
  }

  public PlanRequest carriedWeapon(String type) {
    return add(state, "weapons", type);
  }

  /** Says that weapons stay on the map when they are picked up. */
  public PlanRequest weaponStay() {
    return set(state, "weapon_stay", true);
  }

  /** Says that the match is won by capturing flags. */
  public PlanRequest flagGame() {
    return set(state, "flag_game", true);
  }

  public PlanRequest hasFlag() {
    return set(state, "has_flag", true);
  }

  /** Sets the intent: fight, arrive, escape or roam. Without it the planner infers the intent. */
  public PlanRequest intent(String intent) {
    return set(state, "intent", intent);
  }

  /** Adds an enemy that the bot sees now. */
  public PlanRequest visibleEnemy(String id, Vector position, String weapon) {
    return add(request, "enemies", enemy(id, position, weapon).set("visible", true).values);
  }

  /** Adds an enemy that was seen or heard at this position and game time. The id may be null. */
  public PlanRequest knownEnemy(String id, Vector position, String weapon, double time) {
    return add(request, "enemies", enemy(id, position, weapon).set("time", time).values);
  }

  public PlanRequest teammate(Vector position) {
    return add(state, "teammates", position);
  }

  /** Adds a sphere to keep out of. With a velocity, the sphere is a moving projectile's splash. */
  public PlanRequest zone(Vector position, double radius, Vector velocity) {
    Section zone = new Section().set("position", position).set("radius", radius);
    return add(state, "zones", zone.set("velocity", velocity).values);
  }

  /** Says that the bot has died since its last request. */
  public PlanRequest died() {
    return set(state, "died", true);
  }

  public PlanRequest killed(String enemyId) {
    return add(state, "killed", enemyId);
  }

  /**
   * Says whether a pickup is there. Here and in {@link #pickupTaken}, the id is either the pickup's
   * or its waypoint's.
   */
  public PlanRequest pickupSeen(String id, boolean isThere) {
    return add(state, isThere ? "pickups_present" : "pickups_absent", id);
  }

  public PlanRequest pickupTaken(String id) {
    return add(state, "pickups_taken", id);
  }

  /** Says that the bot got stuck on this link, so that its routes avoid the link for a while. */
  public PlanRequest failedLink(String from, String to) {
    return add(state, "failed_links", Arrays.asList(from, to));
  }

  public PlanRequest excludedLink(String from, String to) {
    return add(restrictions, "excluded_links", Arrays.asList(from, to));
  }

  /** Keeps the route off links that need this ability, such as crouch, double_jump or lift. */
  public PlanRequest cannot(String ability) {
    return add(restrictions, "cannot", ability);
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
    message.keySet().removeAll(Arrays.asList("goals", "exact", "explain", "squad"));
    message.put("op", op);
    return message;
  }

  Map<String, Object> toFollow(Leader leader) {
    Map<String, Object> message = toQuery("follow");
    copy(request.values, message, "explain");
    message.put("leader", leader.toValue());
    return message;
  }

  /** Returns the message that plans for all the members at once. */
  static Map<String, Object> toSquad(List<PlanRequest> members) {
    Map<String, Object> message = new LinkedHashMap<>();
    List<Object> states = new ArrayList<>();
    for (PlanRequest member : members) {
      Map<String, Object> own = member.toMessage();
      own.remove("goals", Collections.emptyList());
      for (String key : KEYS_OF_A_WHOLE_SQUAD) {
        if (own.containsKey(key) && !own.get(key).equals(message.getOrDefault(key, own.get(key)))) {
          throw new IllegalArgumentException("The squad's members differ in `" + key + "`.");
        }
        copy(own, message, key);
      }
      Map<String, Object> wholeState = new LinkedHashMap<>(member.state.values);
      copy(own, wholeState, "position", "time", "enemies");
      states.add(wholeState);
    }
    message.putIfAbsent("goals", Collections.emptyList());
    message.put("op", "squad");
    message.put("states", states);
    return message;
  }

  private static void copy(Map<String, Object> from, Map<String, Object> to, String... keys) {
    Arrays.stream(keys).filter(from::containsKey).forEach(key -> to.put(key, from.get(key)));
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
