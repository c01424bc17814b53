package defilade.client;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;

/** Keys for {@link PlanRequest#match}. */
public final class MatchKeys {
  private MatchKeys() {}

  /**
   * The key that Defilade's own bots send from that game server: its IP address and its bot port.
   * Names are resolved, so that team-mates who spell the host differently still share.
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
