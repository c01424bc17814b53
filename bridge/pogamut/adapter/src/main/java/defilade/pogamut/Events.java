package defilade.pogamut;

import cz.cuni.amis.pogamut.base.communication.worldview.IWorldView;
import cz.cuni.amis.pogamut.base.communication.worldview.event.IWorldEvent;
import cz.cuni.amis.pogamut.base.communication.worldview.event.IWorldEventListener;
import java.util.ArrayList;
import java.util.List;

/** Keeps listeners alive, since Pogamut holds them weakly. */
final class Events {
  private final IWorldView world;
  private final List<Object> listeners = new ArrayList<>();

  Events(IWorldView world) {
    this.world = world;
  }

  <E extends IWorldEvent> void on(Class<E> kind, IWorldEventListener<E> listener) {
    listeners.add(listener);
    world.addEventListener(kind, listener);
  }
}
