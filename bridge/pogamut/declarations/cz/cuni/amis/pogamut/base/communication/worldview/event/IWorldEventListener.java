package cz.cuni.amis.pogamut.base.communication.worldview.event;

import cz.cuni.amis.utils.listener.IListener;

public interface IWorldEventListener<E extends IWorldEvent> extends IListener<E> {}
