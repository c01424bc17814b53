package defilade.client;

/** One of the places that a query found. */
public final class Spot {
  public final String waypoint;
  public final Vector position;
  public final double score;
  /** The seconds that the bot needs to get there. */
  public final double seconds;
  /** True if the bot is hidden there only while it crouches. */
  public final boolean crouch;

  Spot(Fields fields) {
    waypoint = fields.text("waypoint");
    position = fields.vector("position");
    score = fields.number("score");
    seconds = fields.number("seconds");
    crouch = fields.flag("crouch");
  }
}
