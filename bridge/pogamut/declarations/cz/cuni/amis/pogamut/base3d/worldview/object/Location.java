package cz.cuni.amis.pogamut.base3d.worldview.object;

public class Location implements ILocated {
  public double x, y, z;
  public Location(double x, double y, double z) {}
  public native Location getLocation();
  public native double getDistance(Location other);
}
