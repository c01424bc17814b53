package cz.cuni.amis.pogamut.ut2004.agent.module.sensor;

import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.FlagInfo;

public abstract class CTF {
  public abstract FlagInfo getOurFlag();
  public abstract boolean isBotCarryingEnemyFlag();
}
