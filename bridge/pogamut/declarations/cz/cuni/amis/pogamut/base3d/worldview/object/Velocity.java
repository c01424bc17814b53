package cz.cuni.amis.pogamut.base3d.worldview.object;

public abstract class Velocity {
  public double x, y, z;
}
