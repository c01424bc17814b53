package cz.cuni.amis.pogamut.base.communication.messages;

public abstract class CommandMessage {}
