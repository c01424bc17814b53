package defilade.client;

import com.neilalexander.jnacl.crypto.curve25519;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.zeromq.ZMQ;

/** The CURVE keys in a {@code client.key}, which {@code defilade serve --keys} makes. */
public final class ClientKey {
  private static final int MOST_BYTES = 4096;
  private static final String Z85_KEY = "[0-9a-zA-Z.\\-:+=^!/*?&<>()\\[\\]{}@%$#]{40}";

  private final byte[] secret;
  private final byte[] servicePublic;

  /**
   * Reads a key file. Throws IllegalArgumentException if it is unreadable or not a client's key.
   */
  public static ClientKey read(Path file) {
    try {
      byte[] bytes = Files.size(file) > MOST_BYTES ? new byte[0] : Files.readAllBytes(file);
      String text = new String(bytes, StandardCharsets.UTF_8);
      valueOf("role", "client", text, file);
      return new ClientKey(
          valueOf("secret", Z85_KEY, text, file), valueOf("peer", Z85_KEY, text, file));
    } catch (IOException fault) {
      throw new IllegalArgumentException("Cannot read the key " + file + ": " + fault, fault);
    }
  }

  private ClientKey(String secret, String servicePublic) {
    this.secret = ZMQ.Curve.z85Decode(secret);
    this.servicePublic = ZMQ.Curve.z85Decode(servicePublic);
  }

  void applyTo(ZMQ.Socket socket) {
    byte[] ownPublic = new byte[secret.length];
    curve25519.crypto_scalarmult_base(ownPublic, secret);
    socket.setCurveServerKey(servicePublic);
    socket.setCurvePublicKey(ownPublic);
    socket.setCurveSecretKey(secret);
  }

  private static String valueOf(String name, String form, String text, Path file) {
    Matcher found = Pattern.compile(name + "\\s*=\\s*['\"](" + form + ")['\"]").matcher(text);
    if (!found.find()) {
      throw new IllegalArgumentException(
          file + " is not a client.key as `defilade serve --keys` wrote it, in UTF-8.");
    }
    return found.group(1);
  }
}
