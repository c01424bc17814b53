package defilade.pogamut;

import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;

/** Gives the id by which the service knows a waypoint. */
final class Names {
  private Names() {}

  static String of(NavPoint waypoint) {
    return waypoint.getId().getStringId();
  }
}
