package cz.cuni.amis.pogamut.ut2004.bot.command;

import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;

public abstract class ImprovedShooting {
  public abstract void shoot(Player target);
  public abstract void stopShooting();
}
