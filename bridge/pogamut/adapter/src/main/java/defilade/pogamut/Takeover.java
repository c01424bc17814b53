package defilade.pogamut;

/** Which of the paths that a bot plans for itself are replaced by tactical routes. */
public enum Takeover {
  /** None. Only the trips that it leaves to {@code navigation.navigate(goal)} are routed. */
  NONE,
  /** Those that are just the short way, as from {@code nmNav}, {@code fwMap} or {@code aStar}. */
  SHORTEST,
  /** Also those that go out of their way, as the bot's own search or costs may. */
  ALL
}
