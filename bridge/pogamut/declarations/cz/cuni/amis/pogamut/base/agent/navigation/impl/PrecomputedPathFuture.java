package cz.cuni.amis.pogamut.base.agent.navigation.impl;

import cz.cuni.amis.pogamut.base.agent.navigation.IPathFuture;
import java.util.List;

public class PrecomputedPathFuture<E> implements IPathFuture<E> {
  public PrecomputedPathFuture(E from, E to, List<E> path) {}
  public native List<E> get();
  public native E getPathFrom();
  public native E getPathTo();
}
