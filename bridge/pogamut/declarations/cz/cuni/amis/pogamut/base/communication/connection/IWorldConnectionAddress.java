package cz.cuni.amis.pogamut.base.communication.connection;

public interface IWorldConnectionAddress {}
