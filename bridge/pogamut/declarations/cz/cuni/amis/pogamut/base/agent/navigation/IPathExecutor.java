package cz.cuni.amis.pogamut.base.agent.navigation;

import cz.cuni.amis.utils.flag.ImmutableFlag;
import java.util.List;

public interface IPathExecutor<E> {
  ImmutableFlag<IPathExecutorState> getState();
  boolean isExecuting();
  List<E> getPath();
  int getPathElementIndex();
  IPathFuture<E> getPathFuture();
}
