package cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.base3d.worldview.object.Velocity;

public abstract class IncomingProjectile implements ILocated {
  public abstract Location getOrigin();
  public abstract Velocity getVelocity();
  public abstract double getDamageRadius();
  public abstract String getType();
}
