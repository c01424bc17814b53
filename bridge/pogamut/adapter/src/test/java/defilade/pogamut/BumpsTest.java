package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import defilade.client.Vector;
import org.junit.jupiter.api.Test;

class BumpsTest {
  private final Bumps bumps = new Bumps();

  @Test
  void blamesTheLinkWithoutARecentBump() {
    assertTrue(bumps.isLinkToBlame(at(0), 0));
    bumps.noteBump(10);
    assertTrue(bumps.isLinkToBlame(at(0), 12.5));
  }

  @Test
  void blamesTheLinkOnlyWhenBlockedAThirdTimeAtOneSpot() {
    assertFalse(blamesLinkWhenBlocked(0, 10));
    assertFalse(blamesLinkWhenBlocked(40, 15));
    assertTrue(blamesLinkWhenBlocked(20, 20));
  }

  @Test
  void countsAfreshAtAnotherSpot() {
    assertFalse(blamesLinkWhenBlocked(0, 10));
    assertFalse(blamesLinkWhenBlocked(0, 15));
    assertFalse(blamesLinkWhenBlocked(900, 20));
    assertFalse(blamesLinkWhenBlocked(900, 25));
    assertTrue(blamesLinkWhenBlocked(900, 30));
  }

  private boolean blamesLinkWhenBlocked(double x, double time) {
    bumps.noteBump(time - 1.5);
    return bumps.isLinkToBlame(at(x), time);
  }

  private static Vector at(double x) {
    return new Vector(x, 0, 44);
  }
}
