package defilade.client;

/** One of the places that a query found. */
public final class Spot {
  public final String waypoint;
  public final Vector position;
  public final double score;
  /** Until the bot can be there. */
  public final double seconds;
  /** It is hidden only from a bot that crouches. */
  public final boolean crouch;

  Spot(Fields fields) {
    waypoint = fields.text("waypoint");
    position = fields.vector("position");
    score = fields.number("score");
    seconds = fields.number("seconds");
    crouch = fields.flag("crouch");
  }
}
