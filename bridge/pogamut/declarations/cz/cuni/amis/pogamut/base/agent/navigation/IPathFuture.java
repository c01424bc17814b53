package cz.cuni.amis.pogamut.base.agent.navigation;

import java.util.List;

public interface IPathFuture<E> {
  List<E> get();
  E getPathFrom();
  E getPathTo();
}
