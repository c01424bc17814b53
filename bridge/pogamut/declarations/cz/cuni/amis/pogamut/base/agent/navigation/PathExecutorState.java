package cz.cuni.amis.pogamut.base.agent.navigation;

public enum PathExecutorState {
  STUCK
}
