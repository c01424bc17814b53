package defilade.pogamut;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** What the stock game's scripts say of a class, and the server's messages do not. */
final class StockClasses {
  private static final Set<String> WEAPONS =
      keysOf(
          "ShieldGun", "AssaultRifle", "BioRifle", "ShockRifle", "LinkGun", "Minigun",
          "FlakCannon", "RocketLauncher", "SniperRifle", "Redeemer", "Painter", "BallLauncher",
          "TransLauncher", "SuperShockRifle", "ZoomSuperShockRifle",
          "ClassicShieldGun", "ClassicBioRifle", "ClassicShockRifle", "ClassicMinigun",
          "ClassicFlakCannon", "ClassicRocketLauncher", "ClassicSniperRifle",
          "ClassicTransLauncher", "ONSAVRiL", "ONSGrenadeLauncher", "ONSMineLayer", "ONSPainter");

  /** These have a DamageRadius, and their scripts never use it. */
  private static final Set<String> SPLASHLESS_PROJECTILES =
      keysOf(
          "FlakChunk", "ClassicFlakChunk",
          "TranslocatorBeacon", "TransBeacon", "RedBeacon", "BlueBeacon",
          "ClassicTransBeacon", "ClassicRedBeacon", "ClassicBlueBeacon",
          "TracerProjectile", "KrallBolt", "EliteKrallBolt", "FX_SpaceFighter_InstantHitLaser",
          "PROJ_Sentinel_Laser", "PROJ_Sentinel_Laser_Red",
          "PROJ_TurretSkaarjPlasma", "PROJ_TurretSkaarjPlasma_Red");

  private StockClasses() {}

  /** A class's name as it is compared: without its package, and in lower case. */
  static String key(String name) {
    return name == null ? "" : name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }

  static boolean isWeapon(String name) {
    return WEAPONS.contains(key(name));
  }

  /** How far a projectile's burst hurts. A mod's class is taken at its word. */
  static double splashRadius(String projectile, double reportedRadius) {
    return SPLASHLESS_PROJECTILES.contains(key(projectile)) ? 0 : reportedRadius;
  }

  private static Set<String> keysOf(String... names) {
    Set<String> keys = new HashSet<>();
    Arrays.stream(names).map(StockClasses::key).forEach(keys::add);
    return keys;
  }
}
