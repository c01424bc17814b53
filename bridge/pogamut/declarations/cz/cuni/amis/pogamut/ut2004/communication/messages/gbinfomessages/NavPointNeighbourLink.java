package cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages;

import javax.vecmath.Vector3d;

public abstract class NavPointNeighbourLink {
  public abstract NavPoint getFromNavPoint();
  public abstract NavPoint getToNavPoint();
  public abstract int getFlags();
  public abstract Vector3d getNeededJump();
  public abstract boolean isForceDoubleJump();
}
