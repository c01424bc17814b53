package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** A class has splash if its script, or a parent's, calls HurtRadius or BlowUp. */
class StockClassesTest {
  @Test
  void chunksAndBeaconsHaveNoSplash() {
    assertEquals(0, StockClasses.splashRadius("XWeapons.FlakChunk", 220));
    assertEquals(0, StockClasses.splashRadius("XWeapons.TransBeacon", 100));
    assertEquals(0, StockClasses.splashRadius("xweapons.bluebeacon", 100));
    assertEquals(0, StockClasses.splashRadius("UTClassic.TracerProjectile", 220));
  }

  @Test
  void otherClassesAreTakenAtTheirWord() {
    assertEquals(220, StockClasses.splashRadius("XWeapons.flakshell", 220));
    assertEquals(900, StockClasses.splashRadius("Mod.NukeBeacon", 900));
    assertEquals(150, StockClasses.splashRadius(null, 150));
  }
}
