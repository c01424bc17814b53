package cz.cuni.amis.pogamut.base.communication.command;

import cz.cuni.amis.pogamut.base.communication.messages.CommandMessage;
import cz.cuni.amis.utils.listener.IListener;

public interface ICommandListener<C extends CommandMessage> extends IListener<C> {}
