package cz.cuni.amis.pogamut.ut2004.agent.module.sensor;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.unreal.communication.messages.UnrealId;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import java.util.Map;

public abstract class NavPoints {
  public abstract Map<UnrealId, NavPoint> getNavPoints();
  public abstract NavPoint getRandomNavPoint();
  public abstract NavPoint getNearestNavPoint(ILocated place);
}
