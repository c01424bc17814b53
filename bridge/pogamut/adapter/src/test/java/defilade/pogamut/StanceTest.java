package defilade.pogamut;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import defilade.client.Hints;
import defilade.client.Reply;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StanceTest {
  private static final Hints LOW = hints("crouch_walk: true");
  private static final Hints OPEN = hints("");

  private final List<String> orders = new ArrayList<>();
  private final Stance stance = new Stance(isCrouch -> orders.add(isCrouch ? "crouch" : "stand"));

  @Test
  void crouchesOnceForALowWayAndStandsOnceAfterIt() {
    travel(false, true, true, false, false);
    assertEquals(asList("crouch", "stand"), orders);
  }

  @Test
  void keepsACrouchThatTheAuthorOrderedBeforeTheLowWay() {
    stance.noteAuthorsOrder(true);
    travel(false, true, false);
    assertEquals(asList(), orders);
  }

  @Test
  void keepsACrouchThatTheAuthorOrderedOnTheLowWay() {
    travel(true);
    stance.noteAuthorsOrder(true);
    travel(true, false);
    assertEquals(asList("crouch"), orders);
  }

  @Test
  void putsOffTheAuthorsOrderToStandUntilTheLowWayEnds() {
    travel(true);
    stance.noteAuthorsOrder(false);
    travel(true, false);
    assertEquals(asList("crouch", "crouch", "stand"), orders);
  }

  @Test
  void aNewLifeStartsStanding() {
    stance.noteAuthorsOrder(true);
    stance.noteDeath();
    travel(false, true, false);
    assertEquals(asList("crouch", "stand"), orders);
  }

  @Test
  void staysDownUntilItHasPassedTheEndOfALowStep() {
    assertTrue(Stance.isWayLow(OPEN, LOW, true));
    assertTrue(Stance.isWayLow(LOW, OPEN, false));
    assertTrue(Stance.isWayLow(LOW, null, false));
    assertFalse(Stance.isWayLow(LOW, OPEN, true));
  }

  @Test
  void standsForAJumpAfterALowStep() {
    assertFalse(Stance.isWayLow(LOW, hints("jump: true"), false));
  }

  @Test
  void doesNotCrouchOnTheWayToCoverOrWithoutHints() {
    assertFalse(Stance.isWayLow(OPEN, hints("crouch: true"), false));
    assertFalse(Stance.isWayLow(null, null, false));
  }

  private void travel(boolean... isLowInEachBatch) {
    for (boolean isLow : isLowInEachBatch) {
      stance.update(isLow);
    }
  }

  private static Hints hints(String json) {
    String steps = "steps: [{position: [0, 0, 0], move: walk, hints: {" + json + "}}]";
    return new Reply("A").with(steps).route().steps.get(0).hints;
  }
}
