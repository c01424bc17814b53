package cz.cuni.amis.pogamut.base.agent.params;

public interface IAgentParameters {}
