package cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.unreal.communication.messages.UnrealId;

public abstract class Player implements ILocated {
  public abstract UnrealId getId();
  public abstract String getWeapon();
}
