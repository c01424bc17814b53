package defilade.pogamut;

/** Which of the paths that a bot plans for itself are replaced by tactical routes. */
public enum Takeover {
  /** No path is replaced. Only trips begun with {@code navigation.navigate(goal)} are routed. */
  NONE,
  /**
   * Shortest paths are replaced, such as those from {@code nmNav}, {@code fwMap} or {@code aStar}.
   */
  SHORTEST,
  /** Every path is replaced, even a detour that the bot's own search chose. */
  ALL
}
