package cz.cuni.amis.utils.listener;

public interface IListener<E> {
  void notify(E event);
}
