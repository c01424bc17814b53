package cz.cuni.amis.pogamut.ut2004.agent.module.sensor;

public abstract class CTF {
  public abstract boolean isBotCarryingEnemyFlag();
}
