package defilade.pogamut;

/** Validates an intent, the word that says what a bot's trip is for. */
final class Intents {
  private Intents() {}

  /** Returns the intent in lower case, or null for null. {@code source} names it in an error. */
  static String checked(String source, String intent) {
    return intent == null
        ? null
        : Options.oneOf(source, intent, "fight", "arrive", "escape", "roam");
  }
}
