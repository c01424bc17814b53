package defilade.client;

/** The first waypoint on an enemy's likely route that the bot reaches in time. */
public final class Interception {
  public final String waypoint;
  public final Vector position;
  /** The seconds that the bot needs to get there. */
  public final double seconds;
  public final double enemySeconds;

  Interception(Fields fields) {
    waypoint = fields.text("waypoint");
    position = fields.vector("position");
    seconds = fields.number("seconds");
    enemySeconds = fields.number("enemy_seconds");
  }
}
