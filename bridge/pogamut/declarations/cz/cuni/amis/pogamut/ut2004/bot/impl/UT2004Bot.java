package cz.cuni.amis.pogamut.ut2004.bot.impl;

import cz.cuni.amis.pogamut.base.agent.state.level0.IAgentState;
import cz.cuni.amis.pogamut.ut2004.bot.IUT2004Bot;
import cz.cuni.amis.pogamut.ut2004.bot.IUT2004BotController;
import cz.cuni.amis.pogamut.ut2004.bot.params.UT2004BotParameters;
import cz.cuni.amis.utils.flag.ImmutableFlag;

public abstract class UT2004Bot<W, A, C extends IUT2004BotController<?>> implements IUT2004Bot {
  public abstract ImmutableFlag<IAgentState> getState();
  public native UT2004BotParameters getParams();
  public native C getController();
}
