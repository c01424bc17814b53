package cz.cuni.amis.pogamut.unreal.communication.messages;

public abstract class UnrealId {
  public abstract String getStringId();
}
