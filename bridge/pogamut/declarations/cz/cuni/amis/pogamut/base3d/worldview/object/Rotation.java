package cz.cuni.amis.pogamut.base3d.worldview.object;

public abstract class Rotation {
  public abstract Location toLocation();
}
