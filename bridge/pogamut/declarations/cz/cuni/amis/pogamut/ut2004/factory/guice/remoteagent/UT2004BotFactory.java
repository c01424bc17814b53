package cz.cuni.amis.pogamut.ut2004.factory.guice.remoteagent;

import cz.cuni.amis.pogamut.base.factory.IAgentFactory;
import cz.cuni.amis.pogamut.ut2004.bot.IUT2004Bot;
import cz.cuni.amis.pogamut.ut2004.bot.params.UT2004BotParameters;

public class UT2004BotFactory<B extends IUT2004Bot, P extends UT2004BotParameters>
    implements IAgentFactory<B, P> {
  public UT2004BotFactory(UT2004BotModule<P> module) {}
  public native B newAgent(P parameters);
}
