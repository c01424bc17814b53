package cz.cuni.amis.pogamut.ut2004.agent.module.sensor;

public abstract class Game {
  public abstract String getMapName();
  public abstract Boolean getWeaponsStay();
}
