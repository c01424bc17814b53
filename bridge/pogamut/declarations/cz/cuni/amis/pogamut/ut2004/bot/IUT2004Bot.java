package cz.cuni.amis.pogamut.ut2004.bot;

import cz.cuni.amis.pogamut.base.agent.IAgent;

public interface IUT2004Bot extends IAgent {}
