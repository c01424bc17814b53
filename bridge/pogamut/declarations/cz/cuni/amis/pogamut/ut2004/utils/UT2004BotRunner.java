package cz.cuni.amis.pogamut.ut2004.utils;

import cz.cuni.amis.pogamut.ut2004.bot.IUT2004Bot;

public class UT2004BotRunner<B extends IUT2004Bot, P> {
  public UT2004BotRunner(Class<?> controller, String name) {}
  public native UT2004BotRunner<B, P> setMain(boolean isMain);
  public native B startAgent();
}
