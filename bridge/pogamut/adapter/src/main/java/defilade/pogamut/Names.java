package defilade.pogamut;

import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;

/** A waypoint's id on the wire. */
final class Names {
  private Names() {}

  static String of(NavPoint waypoint) {
    return waypoint.getId().getStringId();
  }
}
