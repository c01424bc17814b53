package defilade.client;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.value.ArrayValue;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

/**
 * A msgpack map in a reply. Reading a value as the wrong type throws {@code MessagePackException}.
 */
final class Fields {
  private final Map<Value, Value> values;

  Fields(Value map) {
    values = map.asMapValue().map();
  }

  static Fields decode(byte[] message) throws IOException {
    try (MessageUnpacker unpacker = MessagePack.newDefaultUnpacker(message)) {
      return new Fields(unpacker.unpackValue());
    }
  }

  List<String> keys() {
    List<String> keys = new ArrayList<>();
    values.keySet().forEach(key -> keys.add(key.asStringValue().asString()));
    return keys;
  }

  boolean has(String key) {
    return !get(key).isNilValue();
  }

  boolean flag(String key) {
    return has(key) && get(key).asBooleanValue().getBoolean();
  }

  double number(String key) {
    return get(key).asNumberValue().toDouble();
  }

  String text(String key) {
    return get(key).asStringValue().asString();
  }

  Fields map(String key) {
    return new Fields(get(key));
  }

  Vector vector(String key) {
    return vectorOf(get(key));
  }

  static Vector vectorOf(Value value) {
    ArrayValue parts = value.asArrayValue();
    return new Vector(part(parts, 0), part(parts, 1), part(parts, 2));
  }

  List<String> texts(String key) {
    return list(key, item -> item.asStringValue().asString());
  }

  <T> List<T> list(String key, Function<Value, T> read) {
    List<T> items = new ArrayList<>();
    for (Value item : get(key).asArrayValue()) {
      items.add(read.apply(item));
    }
    return Collections.unmodifiableList(items);
  }

  private Value get(String key) {
    return values.getOrDefault(ValueFactory.newString(key), ValueFactory.newNil());
  }

  private static double part(ArrayValue parts, int index) {
    return parts.getOrNilValue(index).asNumberValue().toDouble();
  }
}
