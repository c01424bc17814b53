package cz.cuni.amis.pogamut.ut2004.communication.messages.gbcommands;

import cz.cuni.amis.pogamut.base.communication.messages.CommandMessage;

public class SetCrouch extends CommandMessage {
  public SetCrouch(Boolean crouch) {}
  public native Boolean isCrouch();
}
