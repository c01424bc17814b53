package defilade.pogamut;

import defilade.client.Hints;
import java.util.function.Consumer;

/**
 * Decides when to order a bot to crouch or to stand. The bot crouches while its route or its author
 * wants it to.
 *
 * <p>It takes no lock, because Pogamut holds its own while it reports the author's orders.
 */
final class Stance {
  private final Consumer<Boolean> orderCrouch;
  private volatile boolean authorWantsCrouch;
  private volatile boolean wasLastOrderCrouch;

  /** {@code orderCrouch} sends the server an order to crouch for true, and to stand for false. */
  Stance(Consumer<Boolean> orderCrouch) {
    this.orderCrouch = orderCrouch;
  }

  /** Records an order that the bot's own code has sent. */
  void noteAuthorsOrder(boolean isCrouch) {
    authorWantsCrouch = isCrouch;
    wasLastOrderCrouch = isCrouch;
  }

  /** Forgets all orders, since each life starts standing. */
  void noteDeath() {
    authorWantsCrouch = false;
    wasLastOrderCrouch = false;
  }

  /** Sends an order if the last one, whoever sent it, is not what the bot needs now. */
  void update(boolean isWayLow) {
    boolean mustCrouch = isWayLow || authorWantsCrouch;
    if (mustCrouch != wasLastOrderCrouch) {
      wasLastOrderCrouch = mustCrouch;
      orderCrouch.accept(mustCrouch);
    }
  }

  /**
   * Returns whether the bot is on a way that is too low to stand in.
   *
   * <p>Pogamut heads for the next step before it reaches a waypoint, so the bot stays down until it
   * has passed the end of a low step. A crouching pawn cannot jump, so it does not stay down for a
   * step that needs a jump. Either step's hints may be null.
   */
  static boolean isWayLow(Hints lastStep, Hints nextStep, boolean hasPassedLastStep) {
    if (nextStep != null && (nextStep.crouchWalk || nextStep.jump)) {
      return nextStep.crouchWalk;
    }
    return lastStep != null && lastStep.crouchWalk && !hasPassedLastStep;
  }
}
