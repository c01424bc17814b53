package defilade.pogamut;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The stand-ins have the members of Pogamut's classes that the brake reaches by reflection. */
class BrakeTest {
  interface Runner {
    boolean runToLocation();

    void reset();
  }

  class Navigator {
    Runner runner =
        new Runner() {
          @Override
          public boolean runToLocation() {
            return orders.add("move");
          }

          @Override
          public void reset() {}
        };
  }

  static class Detector {
    int batchesStood;
    Object target = "W";

    void reset() {
      batchesStood = 0;
      target = null;
    }

    void setBotTarget(Object element) {
      target = element;
    }
  }

  class Executor {
    final List<Detector> stuckDetectors = asList(detector);
    long pathExecutionStart = 1000;

    void navigate() {
      assertTrue(navigator.runner.runToLocation());
    }
  }

  private final List<String> orders = new ArrayList<>();
  private final Detector detector = new Detector();
  private final Navigator navigator = new Navigator();
  private final Executor executor = new Executor();
  private long millis = 50_000;
  private final Brake brake =
      new Brake(executor, navigator, () -> orders.add("stop"), () -> millis * 1_000_000);

  @Test
  void stopsTheBotOnceAndSetsItRunningAgainWithoutWaitingForTheExecutor() {
    executor.navigate();
    standFor(3);
    assertEquals(asList("move", "stop"), orders);
    brake.resume("W");
    brake.resume("W");
    assertEquals(asList("move", "stop", "move"), orders);
  }

  @Test
  void standingCountsTowardsNeitherBeingStuckNorTheTimeout() {
    standFor(40);
    assertEquals(1, detector.batchesStood);
    brake.resume("X");
    assertEquals(0, detector.batchesStood);
    assertEquals("X", detector.target);
    assertEquals(11_000, executor.pathExecutionStart);
  }

  @Test
  void aTripThatEndsInAWaitLeavesTheNavigatorAsItWas() {
    Runner own = navigator.runner;
    standFor(2);
    brake.release();
    assertSame(own, navigator.runner);
    assertFalse(brake.isOn());
    assertEquals(asList("stop"), orders);
  }

  private void standFor(int batches) {
    for (int i = 0; i < batches; i++) {
      brake.hold();
      executor.navigate();
      detector.batchesStood++;
      millis += 250;
    }
  }
}
