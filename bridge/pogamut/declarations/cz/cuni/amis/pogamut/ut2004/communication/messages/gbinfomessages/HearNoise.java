package cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages;

import cz.cuni.amis.pogamut.base.communication.worldview.event.IWorldEvent;
import cz.cuni.amis.pogamut.base3d.worldview.object.Rotation;
import cz.cuni.amis.pogamut.unreal.communication.messages.UnrealId;

public abstract class HearNoise implements IWorldEvent {
  public abstract UnrealId getSource();
  public abstract String getType();
  public abstract Rotation getRotation();
  public abstract double getDistance();
}
