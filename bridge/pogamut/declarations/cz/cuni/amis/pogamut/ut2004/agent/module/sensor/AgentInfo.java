package cz.cuni.amis.pogamut.ut2004.agent.module.sensor;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Rotation;
import cz.cuni.amis.pogamut.base3d.worldview.object.Velocity;
import cz.cuni.amis.pogamut.unreal.communication.messages.UnrealId;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;

public abstract class AgentInfo implements ILocated {
  public abstract UnrealId getId();
  public abstract Rotation getRotation();
  public abstract Velocity getVelocity();
  public abstract Integer getHealth();
  public abstract Integer getArmor();
  public abstract Integer getTeam();
  public abstract double getTime();
  public abstract Boolean isShooting();
  public abstract NavPoint getNearestNavPoint();
}
