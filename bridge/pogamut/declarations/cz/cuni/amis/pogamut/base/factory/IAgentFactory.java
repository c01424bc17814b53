package cz.cuni.amis.pogamut.base.factory;

import cz.cuni.amis.pogamut.base.agent.IAgent;
import cz.cuni.amis.pogamut.base.agent.params.IAgentParameters;

public interface IAgentFactory<A extends IAgent, P extends IAgentParameters> {
  A newAgent(P parameters);
}
