package cz.cuni.amis.pogamut.base.communication.worldview.event;

public interface IWorldEvent {}
