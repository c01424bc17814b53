package defilade.pogamut;

/** Finds the game time of the last restart. The server's message about a restart has no time. */
final class MatchClock {
  private volatile boolean hasJustRestarted;
  private volatile double matchStart;

  void noteRestart() {
    hasJustRestarted = true;
  }

  void noteBatch(double time) {
    if (hasJustRestarted) {
      hasJustRestarted = false;
      matchStart = time;
    }
  }

  /** Returns the time of the first batch after the last restart, or 0 if there has been none. */
  double matchStart() {
    return matchStart;
  }
}
