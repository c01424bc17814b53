package cz.cuni.amis.pogamut.base.agent.state.level1;

import cz.cuni.amis.pogamut.base.agent.state.level0.IAgentState;

public interface IAgentStateDown extends IAgentState {}
