package defilade.pogamut;

import defilade.client.PlanRequest;
import defilade.client.PlannerException;
import defilade.client.Route;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.logging.Logger;

/**
 * Calls the service without ever throwing. It logs the first answer and each new kind of error, and
 * makes no calls for a while if the service is slow or gone.
 */
final class FailSafeRoutes {
  interface Service {
    Route plan(PlanRequest request) throws PlannerException;
  }

  interface Call<T> {
    T make() throws PlannerException;
  }

  private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(2);
  /** Errors that the next request may not have. Any other error would repeat, so calls pause. */
  private static final List<String> FAULTS_OF_ONE_REQUEST =
      Arrays.asList("off_map", "unknown_waypoint");

  private final Service service;
  private final Logger log;
  private final Supplier<String> greeting;
  private final LongSupplier nanoClock;
  private final Set<String> loggedFaults = new HashSet<>();
  private boolean hasAnswered;
  private boolean isDown;
  private long restsUntil;

  /** {@code greeting} gives the line to log when the service first answers. */
  FailSafeRoutes(Service service, Logger log, Supplier<String> greeting, LongSupplier nanoClock) {
    this.service = service;
    this.log = log;
    this.greeting = greeting;
    this.nanoClock = nanoClock;
  }

  /** Returns the route, or null if there is no answer. The request is built only if it is sent. */
  Route plan(Supplier<PlanRequest> request) {
    return ask(() -> service.plan(request.get()), code -> !FAULTS_OF_ONE_REQUEST.contains(code));
  }

  /**
   * Returns a query's answer, or null. Only a timeout pauses calls, so a mistake in a query does
   * not stop the bot's routes.
   */
  <T> T query(Call<T> call) {
    return ask(call, "timeout"::equals);
  }

  private <T> T ask(Call<T> call, Predicate<String> callsForRest) {
    if (isDown && nanoClock.getAsLong() - restsUntil < 0) {
      return null;
    }
    try {
      T answer = call.make();
      if (!hasAnswered) {
        hasAnswered = true;
        log.info(greeting.get());
      } else if (isDown) {
        log.info("Defilade's routes are in use again.");
      }
      if (isDown) {
        isDown = false;
        loggedFaults.retainAll(FAULTS_OF_ONE_REQUEST);
      }
      return answer;
    } catch (PlannerException fault) {
      if (loggedFaults.add(fault.code)) {
        log.warning("Defilade: " + fault.getMessage() + " The bot goes on without the answer.");
      }
      if (callsForRest.test(fault.code)) {
        isDown = true;
        restsUntil = nanoClock.getAsLong() + REST_NANOS;
      }
      return null;
    }
  }
}
