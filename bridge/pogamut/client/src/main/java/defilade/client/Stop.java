package defilade.client;

/** A pickup that a route stops for. */
public final class Stop {
  /** The pickup's id. */
  public final String pickup;
  /** The pickup's class, such as XPickups.HealthPack. */
  public final String type;
  public final String waypoint;
  /** What the pickup is worth to the bot, in seconds. */
  public final double worth;
  /** What the detour to the pickup costs, in seconds. */
  public final double detour;

  Stop(Fields fields) {
    pickup = fields.text("pickup");
    type = fields.text("type");
    waypoint = fields.text("waypoint");
    worth = fields.number("worth");
    detour = fields.number("detour");
  }
}
