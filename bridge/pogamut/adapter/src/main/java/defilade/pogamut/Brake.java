package defilade.pogamut;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Stands a bot still without ending its trip. Pogamut has no pause.
 *
 * <p>A path executor's navigator moves the bot through a runner. While the brake is on, the
 * navigator has a runner that does nothing, the stuck detectors are reset after every batch, and
 * the time does not count towards the executor's timeout.
 */
final class Brake {
  private final Object executor;
  private final Object navigator;
  private final Runnable orderStop;
  private final LongSupplier nanoClock;
  /** The navigator's own runner while the brake is on, and otherwise null. */
  private Object runner;
  private long excusedUntilMillis;

  Brake(Object executor, Object navigator, Runnable orderStop, LongSupplier nanoClock) {
    this.executor = executor;
    this.navigator = navigator;
    this.orderStop = orderStop;
    this.nanoClock = nanoClock;
  }

  boolean isOn() {
    return runner != null;
  }

  /** Stops the bot, or keeps it standing. Call it after every batch of the wait. */
  void hold() {
    if (!isOn()) {
      runner = Internals.read(navigator, "runner");
      Internals.assign(navigator, "runner", idleRunner());
      excusedUntilMillis = millis();
      orderStop.run();
    }
    excuseStanding();
  }

  /** Gives the navigator its runner back, but does not move the bot. */
  void release() {
    if (isOn()) {
      Internals.assign(navigator, "runner", runner);
      Internals.call(runner, "reset");
      runner = null;
    }
  }

  /** Sets a standing bot running again, to {@code heading}, the next element of its path. */
  void resume(Object heading) {
    if (!isOn()) {
      return;
    }
    release();
    excuseStanding();
    // A reset makes a detector forget its target.
    detectors().forEach(detector -> Internals.call(detector, "setBotTarget", heading));
    // Pogamut's default executor steers only when the bot's state changes, not after each batch.
    if (!Internals.has(executor, "endMessageListener")) {
      Internals.call(executor, "navigate");
    }
  }

  /** Resets the detectors. A disabled detector would instead wake with an old time, and fire. */
  private void excuseStanding() {
    detectors().forEach(detector -> Internals.call(detector, "reset"));
    long now = millis();
    long start = (Long) Internals.read(executor, "pathExecutionStart");
    Internals.assign(executor, "pathExecutionStart", start + now - excusedUntilMillis);
    excusedUntilMillis = now;
  }

  /** Returns a runner whose {@code runToLocation} only returns true, which means all is well. */
  private Object idleRunner() {
    Class<?> kind = Internals.typeOf(navigator, "runner");
    return Proxy.newProxyInstance(
        kind.getClassLoader(),
        new Class<?>[] {kind},
        (idle, method, arguments) -> method.getReturnType() == boolean.class ? true : null);
  }

  private List<?> detectors() {
    return (List<?>) Internals.read(executor, "stuckDetectors");
  }

  private long millis() {
    return TimeUnit.NANOSECONDS.toMillis(nanoClock.getAsLong());
  }
}
