package defilade.pogamut;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Facts about the game's weapons and projectiles that its scripts give and its messages omit. */
final class StockClasses {
  private static final Set<String> WEAPONS =
      keysOf(
          "ShieldGun", "AssaultRifle", "BioRifle", "ShockRifle", "LinkGun", "Minigun",
          "FlakCannon", "RocketLauncher", "SniperRifle", "Redeemer", "Painter", "BallLauncher",
          "TransLauncher", "SuperShockRifle", "ZoomSuperShockRifle",
          "ClassicShieldGun", "ClassicBioRifle", "ClassicShockRifle", "ClassicMinigun",
          "ClassicFlakCannon", "ClassicRocketLauncher", "ClassicSniperRifle",
          "ClassicTransLauncher", "ONSAVRiL", "ONSGrenadeLauncher", "ONSMineLayer", "ONSPainter");

  /** Projectiles that have a DamageRadius which their scripts never use. */
  private static final Set<String> SPLASHLESS_PROJECTILES =
      keysOf(
          "FlakChunk", "ClassicFlakChunk",
          "TranslocatorBeacon", "TransBeacon", "RedBeacon", "BlueBeacon",
          "ClassicTransBeacon", "ClassicRedBeacon", "ClassicBlueBeacon",
          "TracerProjectile", "KrallBolt", "EliteKrallBolt", "FX_SpaceFighter_InstantHitLaser",
          "PROJ_Sentinel_Laser", "PROJ_Sentinel_Laser_Red",
          "PROJ_TurretSkaarjPlasma", "PROJ_TurretSkaarjPlasma_Red");

  private StockClasses() {}

  /** Returns a class's name in the form used for comparing: in lower case, with no package. */
  static String key(String name) {
    return name == null ? "" : name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }

  static boolean isWeapon(String name) {
    return WEAPONS.contains(key(name));
  }

  /** Returns the radius of a projectile's splash. For a mod's class that is the reported radius. */
  static double splashRadius(String projectile, double reportedRadius) {
    return SPLASHLESS_PROJECTILES.contains(key(projectile)) ? 0 : reportedRadius;
  }

  private static Set<String> keysOf(String... names) {
    Set<String> keys = new HashSet<>();
    Arrays.stream(names).map(StockClasses::key).forEach(keys::add);
    return keys;
  }
}
