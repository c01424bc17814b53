package defilade.client;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;

/** Keys for {@link PlanRequest#match}. */
public final class MatchKeys {
  private MatchKeys() {}

  /**
   * Returns the key that Defilade's bots send for this game server: its IP address and bot port.
   * The host's name is resolved, so that team-mates who spell it differently get the same key.
   */
  public static String ofServer(String host, int port) {
    try {
      return InetAddress.getByName(host).getHostAddress() + ":" + port;
    } catch (UnknownHostException unknown) {
      // The bot cannot connect either, and reports that itself.
      return host.toLowerCase(Locale.ROOT) + ":" + port;
    }
  }
}
