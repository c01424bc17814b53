package defilade.pogamut;

import java.util.Arrays;
import java.util.Locale;

/** Reads settings from system properties and environment variables. */
final class Options {
  private Options() {}

  /** Returns the property {@code defilade.NAME}, or else the variable {@code DEFILADE_NAME}. */
  static String text(String name, String usual) {
    String variable = System.getenv("DEFILADE_" + name.toUpperCase(Locale.ROOT));
    return System.getProperty("defilade." + name, variable == null ? usual : variable);
  }

  static int number(String name, int usual) {
    String text = text(name, String.valueOf(usual));
    try {
      return Integer.parseInt(text.trim());
    } catch (NumberFormatException fault) {
      throw new IllegalArgumentException(
          "defilade." + name + " must be a whole number, not '" + text + "'.", fault);
    }
  }

  static boolean flag(String name, boolean usual) {
    return choice(name, String.valueOf(usual), "true", "false").equals("true");
  }

  static String choice(String name, String usual, String... choices) {
    return oneOf("defilade." + name, text(name, usual), choices);
  }

  /** Returns the word in lower case, or throws an error that names its source and the choices. */
  static String oneOf(String source, String word, String... choices) {
    String text = word.trim().toLowerCase(Locale.ROOT);
    if (!Arrays.asList(choices).contains(text)) {
      throw new IllegalArgumentException(
          source + " must be one of " + Arrays.toString(choices) + ", not '" + text + "'.");
    }
    return text;
  }
}
