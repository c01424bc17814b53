package cz.cuni.amis.pogamut.ut2004.agent.module.sensomotoric;

import cz.cuni.amis.pogamut.ut2004.communication.messages.ItemType;

public abstract class Weapon {
  public abstract ItemType getType();
  public abstract int getPrimaryAmmo();
}
