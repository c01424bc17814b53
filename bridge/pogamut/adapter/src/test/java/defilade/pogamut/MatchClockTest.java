package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MatchClockTest {
  private final MatchClock clock = new MatchClock();

  @Test
  void aMatchThatHasNotRestartedBeganAtZero() {
    clock.noteBatch(80);
    assertEquals(0, clock.matchStart());
  }

  @Test
  void aMatchBeginsWithTheFirstBatchAfterItsLatestRestart() {
    for (double restart : new double[] {80, 200}) {
      clock.noteRestart();
      clock.noteBatch(restart);
      clock.noteBatch(restart + 0.25);
      assertEquals(restart, clock.matchStart());
    }
  }
}
