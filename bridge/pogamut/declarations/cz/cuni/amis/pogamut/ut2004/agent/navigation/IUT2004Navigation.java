package cz.cuni.amis.pogamut.ut2004.agent.navigation;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathPlanner;
import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;

public interface IUT2004Navigation {
  boolean isNavigating();
  void navigate(ILocated target);
  void setFocus(ILocated focus);
  IUT2004PathExecutor<ILocated> getPathExecutor();
  IPathPlanner<ILocated> getPathPlanner();
}
