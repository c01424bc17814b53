package cz.cuni.amis.pogamut.base.agent.navigation;

public interface IPathPlanner<E> {
  IPathFuture<E> computePath(E from, E to);
  double getDistance(E from, E to);
}
