package defilade.pogamut;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import defilade.client.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

/** The shortest route is A, B, D, and takes 4 s. Others go by C or E. */
class ReasonsTest {
  private static final String SHIELD =
      "stops: [{pickup: L.Shield0, type: XPickups.ShieldPack, waypoint: L.C, worth: 9, detour: 2}]";
  private static final String OUT_OF_FIRE =
      "harm: {route: 0, shortest: 1}, line_of_fire: {route: 2, shortest: 9}";

  private final List<String> logged = new ArrayList<>();
  private final Reasons reasons = new Reasons(logger());

  @Test
  void namesTheStopsAndTheTermThatSavesTheMost() {
    reasons.note(explained(6.42, OUT_OF_FIRE, "L.A", "L.C", "L.D").with(SHIELD).route());
    assertEquals(
        asList(
            "Defilade: the route to D (intent arrive) takes 2.4 s longer than the shortest:"
                + " it stops for ShieldPack at C and avoids line_of_fire."),
        logged);
  }

  @Test
  void aTermThatCostsMoreOnTheRouteIsNoReason() {
    reasons.note(explained(4.3, "harm: {route: 3, shortest: 1}", "L.A", "L.C", "L.D").route());
    assertEquals(
        asList("Defilade: the route to D (intent arrive) takes 0.3 s longer than the shortest."),
        logged);
  }

  @Test
  void aPickupAtTheGoalIsNoReason() {
    reasons.note(explained(5, OUT_OF_FIRE, "L.A", "L.E", "L.C").with(SHIELD).route());
    assertEquals(
        asList(
            "Defilade: the route to C (intent arrive) takes 1.0 s longer than the shortest:"
                + " it avoids line_of_fire."),
        logged);
  }

  @Test
  void logsEachChangeOfRouteAndNotTheRemainderOfARoute() {
    reasons.note(explained(6, OUT_OF_FIRE, "L.A", "L.C", "L.D").route());
    reasons.note(explained(6, OUT_OF_FIRE, "L.A", "L.C", "L.D").route());
    reasons.note(explained(5, OUT_OF_FIRE, "L.C", "L.D").route());
    assertEquals(1, logged.size());
    reasons.note(explained(7, OUT_OF_FIRE, "L.C", "L.E", "L.D").route());
    assertEquals(2, logged.size());
  }

  @Test
  void saysNothingOfTheShortestRouteATieOrAStraightRun() {
    reasons.note(explained(4, "harm: {route: 1, shortest: 1}", "L.A", "L.B", "L.D").route());
    reasons.note(explained(4.01, "harm: {route: 1, shortest: 1}", "L.A", "L.E", "L.D").route());
    reasons.note(explained(1, OUT_OF_FIRE).route());
    assertEquals(emptyList(), logged);
  }

  @Test
  void explainsThePresentRouteWhenTheOptionIsTurnedOnInMidTrip() {
    reasons.note(new Reply("L.A", "L.C", "L.D").with(SHIELD).route());
    assertEquals(0, logged.size());
    reasons.note(explained(6, OUT_OF_FIRE, "L.A", "L.C", "L.D").route());
    assertEquals(1, logged.size());
  }

  private static Reply explained(double seconds, String otherTerms, String... waypoints) {
    String terms = "{travel: {route: " + seconds + ", shortest: 4}, " + otherTerms + "}";
    return new Reply(waypoints)
        .with("explanation: {shortest: [L.A, L.B, L.D], terms: " + terms + "}");
  }

  private Logger logger() {
    Logger log = Logger.getAnonymousLogger();
    log.setFilter(record -> !logged.add(record.getMessage()));
    return log;
  }
}
