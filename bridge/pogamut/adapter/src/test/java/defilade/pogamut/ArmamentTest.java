package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Test;

/** The names are those of Pogamut's item types. */
class ArmamentTest {
  private static final String TRANSLOCATOR = "XWeapons.TransPickup";
  private static final String SHIELD = "XWeapons.ShieldGunPickup";
  private static final String RIFLE = "XWeapons.AssaultRiflePickup";
  private static final String FLAK = "XWeapons.FlakCannonPickup";
  private static final String MODS = "Mod.PaintballPickup";

  private final Armament armament = new Armament();

  @Test
  void aKnownWeaponInHandIsReportedThoughAStrongerOneIsCarried() {
    armament.carry(FLAK, 15);
    armament.hold(RIFLE, 100);
    assertEquals(RIFLE, armament.fightingWeapon());
  }

  @Test
  void aBotThatHoldsTheTranslocatorWouldDrawItsStrongestLoadedWeapon() {
    armament.hold(TRANSLOCATOR, 6);
    armament.carry(SHIELD, 0);
    armament.carry(RIFLE, 0);
    assertEquals(SHIELD, armament.fightingWeapon());
    armament.carry(FLAK, 0);
    armament.carry(RIFLE, 100);
    assertEquals(RIFLE, armament.fightingWeapon());
    armament.carry(FLAK, 15);
    assertEquals(FLAK, armament.fightingWeapon());
  }

  @Test
  void anUnknownWeaponIsNotPreferredToAKnownOne() {
    armament.hold(MODS, 50);
    armament.carry(RIFLE, 0);
    assertEquals(RIFLE, armament.fightingWeapon());
  }

  @Test
  void theTranslocatorIsTheLastResortAndHasTheNameThatThePlannerKnows() {
    assertNull(armament.fightingWeapon());
    armament.hold(TRANSLOCATOR, 6);
    assertEquals("XWeapons.Translauncher", armament.fightingWeapon());
    armament.carry(MODS, 0);
    assertEquals(MODS, armament.fightingWeapon());
  }
}
