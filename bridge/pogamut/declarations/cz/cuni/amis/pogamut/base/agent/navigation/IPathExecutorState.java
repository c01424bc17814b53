package cz.cuni.amis.pogamut.base.agent.navigation;

public interface IPathExecutorState {
  PathExecutorState getState();
}
