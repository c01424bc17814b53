package defilade.client;

/** One step of a route: a position to reach, and the kind of move that gets the bot there. */
public final class Step {
  public final Vector position;
  /** One of walk, door, jump, drop, lift, pad and teleport. */
  public final String move;
  public final Hints hints;

  Step(Fields fields) {
    position = fields.vector("position");
    move = fields.text("move");
    hints = new Hints(fields.map("hints"));
  }
}
