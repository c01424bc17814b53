package cz.cuni.amis.pogamut.base.agent.navigation;

public enum PathExecutorState {
  PATH_COMPUTED,
  SWITCHED_TO_ANOTHER_PATH_ELEMENT,
  STUCK
}
