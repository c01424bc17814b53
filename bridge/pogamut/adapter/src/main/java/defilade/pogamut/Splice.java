package defilade.pogamut;

import java.util.List;

/** Where a bot that is under way can join a new route. */
final class Splice {
  private Splice() {}

  /**
   * The part of {@code offered} to follow from now on, or null to carry on as before.
   *
   * @param ahead what is left of the present path, from the waypoint that the bot is heading for
   * @param isAtStart whether the bot stands at the offered route's first waypoint
   */
  static <W> List<W> join(List<W> ahead, List<W> offered, boolean isAtStart) {
    int heading = offered.subList(0, Math.min(2, offered.size())).indexOf(ahead.get(0));
    if (heading < 0) {
      // In mid-link this would turn the bot back, so it waits for the next waypoint.
      return isAtStart ? offered : null;
    }
    List<W> rest = offered.subList(heading, offered.size());
    if (rest.equals(ahead)) {
      return null;
    }
    return isAtStart ? offered : rest;
  }
}
