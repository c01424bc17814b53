package cz.cuni.amis.pogamut.ut2004.agent.module.sensor;

import cz.cuni.amis.pogamut.unreal.communication.messages.UnrealId;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;
import java.util.Map;

public abstract class Players {
  public abstract Map<UnrealId, Player> getEnemies();
  public abstract Map<UnrealId, Player> getVisibleEnemies();
  public abstract Map<UnrealId, Player> getFriends();
  public abstract Map<UnrealId, Player> getVisibleFriends();
  public abstract Player getNearestVisibleEnemy();
}
