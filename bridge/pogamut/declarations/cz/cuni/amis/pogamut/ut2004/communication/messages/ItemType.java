package cz.cuni.amis.pogamut.ut2004.communication.messages;

public abstract class ItemType {
  public abstract String getName();
}
