package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import defilade.client.Reply;
import defilade.client.Route;
import defilade.client.Vector;
import org.junit.jupiter.api.Test;

/** The route runs along the x axis, with steps at 0, 500 and 1000. */
class WaitingTest {
  private final Waiting waiting = new Waiting();

  @Test
  void standsAfterAsManyStepsAsTheRouteSays() {
    waiting.onRoute(route(5, 2), 10);
    assertFalse(standsAt(0, 10));
    assertFalse(standsAt(300, 10));
    assertTrue(standsAt(400, 10));
    assertFalse(standsAt(1000, 10));
  }

  @Test
  void startsNoShortWaitButFinishesALongOne() {
    waiting.onRoute(route(0.3, 0), 10);
    assertFalse(standsAt(0, 10));
    waiting.onRoute(route(0.5, 0), 10);
    assertTrue(standsAt(0, 10));
    assertTrue(standsAt(0, 10.4));
    assertFalse(standsAt(0, 10.5));
  }

  @Test
  void aLaterAnswerReplacesTheWait() {
    waiting.onRoute(route(1, 0), 10);
    waiting.onRoute(route(8, 0), 10.25);
    assertTrue(standsAt(0, 15));
    waiting.onRoute(route(0, 0), 15.25);
    assertFalse(standsAt(0, 15.25));
  }

  @Test
  void goesOnWhenTheServiceGivesNoRoute() {
    waiting.onRoute(route(8, 0), 10);
    assertTrue(standsAt(0, 10));
    waiting.onRoute(null, 10.25);
    assertFalse(standsAt(0, 10.25));
  }

  @Test
  void aCancelledWaitIsOver() {
    waiting.onRoute(route(8, 0), 10);
    waiting.cancel();
    assertFalse(standsAt(0, 10));
  }

  @Test
  void neverStandsInAFight() {
    waiting.onRoute(route(8, 0), 10);
    assertTrue(standsAt(0, 10));
    assertFalse(waiting.mustStand(new Vector(0, 0, 0), 11, true, true));
  }

  @Test
  void doesNotStopInTheMiddleOfAJump() {
    waiting.onRoute(route(8, 0), 10);
    assertFalse(waiting.mustStand(new Vector(0, 0, 0), 10, false, false));
  }

  private boolean standsAt(double x, double time) {
    return waiting.mustStand(new Vector(x, 0, 0), time, false, true);
  }

  private static Route route(double delay, int waitAt) {
    String step = "{position: [%d, 0, 0], move: walk, hints: {}}";
    return new Reply("A", "B", "C")
        .with(String.format("steps: [" + String.join(", ", step, step, step) + "]", 0, 500, 1000))
        .with("delay: " + delay + ", wait_at: " + waitAt)
        .route();
  }
}
