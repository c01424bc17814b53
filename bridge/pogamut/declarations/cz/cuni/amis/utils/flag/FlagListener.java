package cz.cuni.amis.utils.flag;

public interface FlagListener<T> {
  void flagChanged(T value);
}
