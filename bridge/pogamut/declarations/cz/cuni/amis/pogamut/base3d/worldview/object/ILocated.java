package cz.cuni.amis.pogamut.base3d.worldview.object;

public interface ILocated {
  Location getLocation();
}
