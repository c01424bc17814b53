package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The bot has left A for B.
 *
 * <pre>
 * A - B - C - G
 * |    \     /|
 * |     - D - |
 * E --------- F
 * </pre>
 */
class SpliceTest {
  @Test
  void theSameRouteChangesNothing() {
    assertNull(join("BCG", false));
    assertNull(join("ABCG", true));
  }

  @Test
  void aBranchAheadIsTakenAtOnce() {
    assertEquals(path("BDG"), join("BDG", false));
    assertEquals(path("BDG"), join("ABDG", false));
  }

  @Test
  void aBotInMidLinkIsNotTurnedBack() {
    assertNull(join("AEFG", false));
    assertNull(join("AEABCG", false));
  }

  @Test
  void aBotAtAWaypointMayLeaveItByAnyLink() {
    assertEquals(path("AEFG"), join("AEFG", true));
  }

  private static List<String> join(String offered, boolean isAtStart) {
    return Splice.join(path("BCG"), path(offered), isAtStart);
  }

  private static List<String> path(String letters) {
    return Arrays.asList(letters.split(""));
  }
}
