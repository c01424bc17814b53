package cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages;

public abstract class FlagInfo {}
