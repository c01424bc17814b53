package cz.cuni.amis.pogamut.base.communication.worldview;

import cz.cuni.amis.pogamut.base.communication.worldview.event.IWorldEventListener;

public interface IWorldView {
  void addEventListener(Class<?> kind, IWorldEventListener<?> listener);
}
