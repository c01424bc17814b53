package cz.cuni.amis.pogamut.base.communication.command;

import cz.cuni.amis.pogamut.base.communication.messages.CommandMessage;

public interface IAct {
  void act(CommandMessage command);
  void addCommandListener(Class<?> kind, ICommandListener<?> listener);
}
