package cz.cuni.amis.pogamut.ut2004.agent.navigation.floydwarshall;

import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import java.util.List;

public abstract class FloydWarshallMap {
  public abstract List<NavPoint> getPath(NavPoint from, NavPoint to);
  public abstract double getDistance(NavPoint from, NavPoint to);
}
