package cz.cuni.amis.pogamut.ut2004.agent.module.sensomotoric;

import cz.cuni.amis.pogamut.ut2004.communication.messages.ItemType;
import java.util.Map;

public abstract class Weaponry {
  public abstract Weapon getCurrentWeapon();
  public abstract Map<ItemType, Weapon> getWeapons();
}
