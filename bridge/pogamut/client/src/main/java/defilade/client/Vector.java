package defilade.client;

import java.util.Arrays;
import java.util.List;

/** A position, direction or velocity, in Unreal units. */
public final class Vector {
  public final double x;
  public final double y;
  public final double z;

  public Vector(double x, double y, double z) {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  public double distanceTo(Vector other) {
    return Math.hypot(Math.hypot(x - other.x, y - other.y), z - other.z);
  }

  /** This position, moved {@code distance} along a unit {@code direction}. */
  public Vector moved(Vector direction, double distance) {
    return new Vector(
        x + direction.x * distance, y + direction.y * distance, z + direction.z * distance);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Vector && toList().equals(((Vector) other).toList());
  }

  @Override
  public int hashCode() {
    return toList().hashCode();
  }

  @Override
  public String toString() {
    return toList().toString();
  }

  List<Double> toList() {
    return Arrays.asList(x, y, z);
  }
}
