package cz.cuni.amis.pogamut.base.agent;

public interface IAgent {}
