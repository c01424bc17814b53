package cz.cuni.amis.utils.flag;

public abstract class ImmutableFlag<T> {
  public abstract void addStrongListener(FlagListener<T> listener);
}
