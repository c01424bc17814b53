package cz.cuni.amis.pogamut.ut2004.agent.navigation;

import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPointNeighbourLink;

public class UT2004EdgeChecker {
  public static native boolean checkLink(NavPointNeighbourLink link);
}
