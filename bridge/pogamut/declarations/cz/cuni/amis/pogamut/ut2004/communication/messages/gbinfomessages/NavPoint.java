package cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.unreal.communication.messages.UnrealId;
import java.util.Map;

public abstract class NavPoint implements ILocated {
  public abstract UnrealId getId();
  public abstract UnrealId getItem();
  public abstract boolean isItemSpawned();
  public abstract boolean isTeleporter();
  public abstract Map<UnrealId, NavPointNeighbourLink> getOutgoingEdges();
  public abstract boolean isJumpPad();
  public abstract boolean isLiftCenter();
}
