package cz.cuni.amis.pogamut.base.communication.connection.impl.socket;

import cz.cuni.amis.pogamut.base.communication.connection.IWorldConnectionAddress;

public interface ISocketConnectionAddress extends IWorldConnectionAddress {
  String getHost();
  int getPort();
}
