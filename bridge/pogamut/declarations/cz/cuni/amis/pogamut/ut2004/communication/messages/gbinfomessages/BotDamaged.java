package cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages;

import cz.cuni.amis.pogamut.base.communication.worldview.event.IWorldEvent;

public abstract class BotDamaged implements IWorldEvent {}
