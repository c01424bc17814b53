package defilade.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;

/** Encodes maps, collections, text, numbers and vectors as msgpack. */
final class Encoding {
  private Encoding() {}

  static byte[] encode(Map<String, ?> message) {
    try (MessageBufferPacker packer = MessagePack.newDefaultBufferPacker()) {
      pack(packer, message);
      return packer.toByteArray();
    } catch (IOException cannotHappenInMemory) {
      throw new UncheckedIOException(cannotHappenInMemory);
    }
  }

  private static void pack(MessagePacker packer, Object value) throws IOException {
    if (value == null) {
      packer.packNil();
    } else if (value instanceof Map) {
      packer.packMapHeader(((Map<?, ?>) value).size());
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        pack(packer, entry.getKey());
        pack(packer, entry.getValue());
      }
    } else if (value instanceof Collection) {
      packer.packArrayHeader(((Collection<?>) value).size());
      for (Object item : (Collection<?>) value) {
        pack(packer, item);
      }
    } else if (value instanceof Vector) {
      pack(packer, ((Vector) value).toList());
    } else if (value instanceof Boolean) {
      packer.packBoolean((Boolean) value);
    } else if (value instanceof Double) {
      packer.packDouble((Double) value);
    } else if (value instanceof Number) {
      packer.packLong(((Number) value).longValue());
    } else {
      packer.packString((String) value);
    }
  }
}
