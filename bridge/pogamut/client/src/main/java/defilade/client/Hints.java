package defilade.client;

/** Advice on how to take one step. A hint that does not apply is false or null. */
public final class Hints {
  public final boolean jump;
  public final boolean doubleJump;
  /** Where to jump, on a map whose geometry shows it. */
  public final Vector takeOff;
  public final boolean waitForLift;
  /** Crouching at the end of this step hides the bot from an enemy that would see it standing. */
  public final boolean crouch;
  /** The way to this step is too low to stand in, so the bot must crouch all along it. */
  public final boolean crouchWalk;
  /** Where the likeliest enemy with a view of this step would be. */
  public final Vector look;
  /** The id of the pickup that this step is a stop for. */
  public final String pickup;
  /** This step is a straight run that the game has no link for. */
  public final boolean shortcut;

  Hints(Fields fields) {
    jump = fields.flag("jump");
    doubleJump = fields.flag("double_jump");
    takeOff = fields.has("take_off") ? fields.vector("take_off") : null;
    waitForLift = fields.flag("wait_for_lift");
    crouch = fields.flag("crouch");
    crouchWalk = fields.flag("crouch_walk");
    look = fields.has("look") ? fields.vector("look") : null;
    pickup = fields.has("pickup") ? fields.text("pickup") : null;
    shortcut = fields.flag("shortcut");
  }
}
