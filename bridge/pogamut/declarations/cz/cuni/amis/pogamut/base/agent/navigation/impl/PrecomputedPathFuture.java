package cz.cuni.amis.pogamut.base.agent.navigation.impl;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathFuture;
import java.util.List;

public class PrecomputedPathFuture<E> implements IPathFuture<E> {
  public PrecomputedPathFuture(E from, E to, List<E> path) {}
}
