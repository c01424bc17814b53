package cz.cuni.amis.pogamut.base.agent.state.level0;

public interface IAgentState {}
