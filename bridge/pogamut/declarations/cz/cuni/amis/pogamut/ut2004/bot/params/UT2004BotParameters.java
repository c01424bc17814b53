package cz.cuni.amis.pogamut.ut2004.bot.params;

import cz.cuni.amis.pogamut.base.communication.connection.IWorldConnectionAddress;

public class UT2004BotParameters {
  public native IWorldConnectionAddress getWorldAddress();
}
