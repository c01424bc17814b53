package defilade.pogamut;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Uses reflection to reach the members of Pogamut's objects that are not public. */
final class Internals {
  private Internals() {}

  static boolean has(Object target, String name) {
    return fieldOf(target.getClass(), name) != null;
  }

  static Object read(Object target, String name) {
    try {
      return fieldOrFail(target.getClass(), name).get(target);
    } catch (IllegalAccessException fault) {
      throw missing(target.getClass(), name, fault);
    }
  }

  static void assign(Object target, String name, Object value) {
    assign(target.getClass(), target, name, value);
  }

  /** Assigns the field as {@code owner} sees it, even if a subclass declares the same name. */
  static void assign(Class<?> owner, Object target, String name, Object value) {
    try {
      fieldOrFail(owner, name).set(target, value);
    } catch (IllegalAccessException fault) {
      throw missing(owner, name, fault);
    }
  }

  /** Returns the type with which the field is declared. */
  static Class<?> typeOf(Object target, String name) {
    return fieldOrFail(target.getClass(), name).getType();
  }

  /** Calls the method that has this name and takes this many arguments. */
  static void call(Object target, String name, Object... arguments) {
    for (Class<?> owner = target.getClass(); owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
          try {
            method.setAccessible(true);
            method.invoke(target, arguments);
            return;
          } catch (ReflectiveOperationException fault) {
            throw new IllegalStateException("Pogamut's " + name + " failed.", fault);
          }
        }
      }
    }
    throw missing(target.getClass(), name, null);
  }

  private static Field fieldOrFail(Class<?> owner, String name) {
    Field field = fieldOf(owner, name);
    if (field == null) {
      throw missing(owner, name, null);
    }
    return field;
  }

  private static Field fieldOf(Class<?> kind, String name) {
    for (Class<?> owner = kind; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    return null;
  }

  private static IllegalStateException missing(Class<?> owner, String name, Exception cause) {
    return new IllegalStateException(
        "This Pogamut has no " + owner.getSimpleName() + "." + name + ". Use 3.8.1.", cause);
  }
}
