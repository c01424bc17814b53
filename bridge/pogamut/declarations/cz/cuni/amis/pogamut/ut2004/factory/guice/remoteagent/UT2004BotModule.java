package cz.cuni.amis.pogamut.ut2004.factory.guice.remoteagent;

public class UT2004BotModule<P> {
  public UT2004BotModule(Class<?> controller) {}
}
