package defilade.pogamut;

import defilade.client.PlanRequest;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A bot's weapons, and the choice of the one that it would fight with. */
final class Armament {
  private static final String TRANSLOCATOR = "XWeapons.Translauncher";
  /**
   * The weapons that the planner rates, strongest first. The Redeemer is near the end, because it
   * would kill its owner in most fights.
   */
  private static final List<String> KNOWN =
      Arrays.asList(
          "flakcannon", "minigun", "rocketlauncher", "linkgun", "shockrifle", "sniperrifle",
          "classicsniperrifle", "biorifle", "assaultrifle", "redeemer", "shieldgun");

  private final Map<String, Integer> rounds = new LinkedHashMap<>();
  private String inHand;

  /** Adds a weapon, by its class or by its pickup's class. */
  void carry(String type, int ammo) {
    rounds.put(plannersName(type), Math.max(ammo, 0));
  }

  /** Adds the weapon that is in the bot's hands. */
  void hold(String type, int ammo) {
    carry(type, ammo);
    inHand = plannersName(type);
  }

  void describe(PlanRequest request) {
    String weapon = fightingWeapon();
    if (weapon != null) {
      request.weapon(weapon, rounds.get(weapon));
    }
    rounds.keySet().forEach(request::carriedWeapon);
  }

  /**
   * Returns the weapon in hand if the planner knows it, and otherwise the best known weapon. An
   * unknown weapon may be harmless and the translocator is, so those come last, in that order.
   * Returns null for a bot with no weapon.
   */
  String fightingWeapon() {
    if (inHand != null && isKnown(inHand)) {
      return inHand;
    }
    // False sorts before true, so each test names a reason to put a weapon later.
    Comparator<String> bestFirst =
        Comparator.<String, Boolean>comparing(TRANSLOCATOR::equals)
            .thenComparing(type -> !isKnown(type))
            .thenComparing(this::isEmpty)
            .thenComparing(type -> KNOWN.indexOf(key(type)))
            .thenComparing(type -> !type.equals(inHand));
    return rounds.keySet().stream().min(bestFirst).orElse(null);
  }

  private boolean isEmpty(String type) {
    return rounds.get(type) == 0 && !key(type).equals("shieldgun");
  }

  private static boolean isKnown(String type) {
    return KNOWN.contains(key(type));
  }

  /** Pogamut calls the translocator TransPickup, which the planner would take for a mod's weapon. */
  private static String plannersName(String type) {
    return key(type).matches("(classic)?trans(launcher)?") ? TRANSLOCATOR : type;
  }

  private static String key(String type) {
    String key = StockClasses.key(type);
    return key.endsWith("pickup") ? key.substring(0, key.length() - "pickup".length()) : key;
  }
}
