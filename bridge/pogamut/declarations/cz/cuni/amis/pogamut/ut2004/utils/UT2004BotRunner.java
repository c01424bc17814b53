package cz.cuni.amis.pogamut.ut2004.utils;

import cz.cuni.amis.pogamut.base.factory.IAgentFactory;
import cz.cuni.amis.pogamut.ut2004.bot.IUT2004Bot;
import cz.cuni.amis.pogamut.ut2004.bot.params.UT2004BotParameters;
import java.util.List;

public class UT2004BotRunner<B extends IUT2004Bot, P extends UT2004BotParameters> {
  public UT2004BotRunner(IAgentFactory<B, P> factory, String name, String host, int port) {}
  public UT2004BotRunner(Class<?> controller, String name) {}
  public native UT2004BotRunner<B, P> setMain(boolean isMain);
  public native B startAgent();
  public native List<B> startAgents(int count);
}
