package defilade.pogamut;

import cz.cuni.amis.pogamut.base.communication.command.IAct;
import cz.cuni.amis.pogamut.base.communication.command.ICommandListener;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbcommands.SetCrouch;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.BotKilled;

/** Sends a {@link Stance}'s orders to the server, and tells it of the orders of the bot's author. */
final class Crouching {
  private final SetCrouch crouch = new SetCrouch(true);
  private final SetCrouch stand = new SetCrouch(false);
  /** The field keeps the listener alive, since Pogamut holds it weakly. */
  private final ICommandListener<SetCrouch> listener = this::overhear;
  private final Stance stance;

  Crouching(IAct act, Events events) {
    stance = new Stance(isCrouch -> act.act(isCrouch ? crouch : stand));
    act.addCommandListener(SetCrouch.class, listener);
    events.on(BotKilled.class, death -> stance.noteDeath());
  }

  void update(boolean isWayLow) {
    stance.update(isWayLow);
  }

  private void overhear(SetCrouch order) {
    if (order != crouch && order != stand) {
      stance.noteAuthorsOrder(Boolean.TRUE.equals(order.isCrouch()));
    }
  }
}
