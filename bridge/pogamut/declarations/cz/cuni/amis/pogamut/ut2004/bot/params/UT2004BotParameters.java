package cz.cuni.amis.pogamut.ut2004.bot.params;

import cz.cuni.amis.pogamut.base.agent.params.IAgentParameters;
import cz.cuni.amis.pogamut.base.communication.connection.IWorldConnectionAddress;

public class UT2004BotParameters implements IAgentParameters {
  public native IWorldConnectionAddress getWorldAddress();
}
