package cz.cuni.amis.pogamut.ut2004.agent.navigation;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathPlanner;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.AgentInfo;
import cz.cuni.amis.pogamut.ut2004.bot.command.AdvancedLocomotion;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004Bot;

public class UT2004Navigation implements IUT2004Navigation {
  public UT2004Navigation(UT2004Bot<?, ?, ?> bot, AgentInfo info, AdvancedLocomotion move) {}
  public native IUT2004PathExecutor<ILocated> getPathExecutor();
  public native boolean isNavigating();
  public native void navigate(ILocated target);
  public native void setFocus(ILocated focus);
  public native IPathPlanner<ILocated> getPathPlanner();
}
