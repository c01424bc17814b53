package defilade.pogamut;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import defilade.client.Vector;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A shot's HRN has its weapon's class (RemoteBot.checkSounds), and a pawn runs at 440 (xPawn). */
class GunfireTest {
  private static final String SHOCK = "XWeapons.ShockRifle";
  private static final String FLAK = "XWeapons.FlakCannon";

  private final Gunfire gunfire = new Gunfire();

  private static Vector at(double x) {
    return new Vector(x, 0, 0);
  }

  private List<Integer> unknownPlaces() {
    return gunfire.unknownShooters().stream()
        .map(fix -> (int) fix.position.x)
        .collect(Collectors.toList());
  }

  private void standUntil(double time) {
    gunfire.beginBatch(time - 0.25, at(0));
    gunfire.beginBatch(time, at(0));
  }

  @BeforeEach
  void begin() {
    standUntil(1);
  }

  @Test
  void aRunningShooterIsOneEnemyUntilThreeSecondsAfterItsLastShot() {
    gunfire.noteUnknownShooter(at(500), SHOCK);
    standUntil(2);
    gunfire.noteUnknownShooter(at(940), SHOCK);
    standUntil(5);
    assertEquals(asList(940), unknownPlaces());
    standUntil(5.5);
    assertEquals(asList(), unknownPlaces());
  }

  @Test
  void onlyTheLatestFourUnknownShootersAreKept() {
    for (int x = 300; x <= 1800; x += 300) {
      gunfire.noteUnknownShooter(at(x), SHOCK);
    }
    assertEquals(asList(900, 1200, 1500, 1800), unknownPlaces());
  }

  @Test
  void theBotsOwnShotIsKnownEvenFromACoarseBatchAgo() {
    gunfire.beginBatch(1.75, at(330));
    assertFalse(gunfire.isAnothersShot(at(10), SHOCK));
    assertTrue(gunfire.isAnothersShot(at(700), SHOCK));
  }

  @Test
  void aLiftIsNoShotAndAModsWeaponIsOneOnceSeen() {
    assertFalse(gunfire.isAnothersShot(at(900), "Engine.Mover"));
    assertFalse(gunfire.isAnothersShot(at(900), null));
    assertFalse(gunfire.isAnothersShot(at(900), "Mod.Zapper"));
    gunfire.place("friend", at(300), "Mod.Zapper");
    assertTrue(gunfire.isAnothersShot(at(900), "Mod.Zapper"));
  }

  @Test
  void aShotIsPutDownToTheNearestPlayerWhoCouldHaveFiredIt() {
    gunfire.place("friend", at(600), SHOCK);
    gunfire.place("foe", at(800), SHOCK);
    assertEquals("friend", gunfire.likelyShooter(at(650), SHOCK));
    assertNull(gunfire.likelyShooter(at(650), FLAK));
    assertNull(gunfire.likelyShooter(at(1300), SHOCK));
    standUntil(2);
    assertEquals("foe", gunfire.likelyShooter(at(1300), FLAK));
    gunfire.forget("foe");
    assertNull(gunfire.likelyShooter(at(1300), FLAK));
  }

  @Test
  void anUnknownShooterIsAccountedForOnlyByAPlayerWhoWasOutOfSight() {
    gunfire.place("friend", at(600), SHOCK);
    gunfire.noteUnknownShooter(at(1000), SHOCK);
    standUntil(2);
    gunfire.place("friend", at(700), SHOCK);
    assertEquals(asList(1000), unknownPlaces());
    gunfire.place("foe", at(900), SHOCK);
    assertEquals(asList(), unknownPlaces());
  }
}
