package defilade.pogamut;

import cz.cuni.amis.pogamut.base.communication.messages.CommandMessage;
import cz.cuni.amis.pogamut.base.component.exception.ComponentException;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.EndMessage;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.LocationUpdate;
import java.net.Socket;
import java.net.SocketException;

/**
 * Sends {@code DONE} when the bot has finished thinking about a batch, so that an arena in
 * lock-step waits no longer than it must.
 *
 * <p>The signal is the {@code UPD} after the batch, which Pogamut holds back until the bot's logic
 * has returned.
 */
final class TurnEnds {
  private static final CommandMessage DONE =
      new CommandMessage() {
        @Override
        public String toString() {
          return "DONE";
        }
      };

  private final UT2004BotModuleController<?> controller;
  private final Events events;
  private boolean isThinking;
  private Socket socket;

  static void install(UT2004BotModuleController<?> controller) {
    TurnEnds ends = new TurnEnds(controller);
    // Pogamut holds event listeners weakly. This strong listener keeps them alive.
    controller.getBot().getState().addStrongListener(state -> ends.isThinking = false);
  }

  private TurnEnds(UT2004BotModuleController<?> controller) {
    this.controller = controller;
    events = new Events(controller.getWorldView());
    events.on(EndMessage.class, end -> isThinking = true);
    events.on(LocationUpdate.class, update -> endTurn());
  }

  private void endTurn() {
    if (isThinking) {
      isThinking = false;
      try {
        sendAtOnce();
        controller.getAct().act(DONE);
      } catch (ComponentException | SocketException stopping) {
        // The bot is shutting down, so the arena no longer waits for it.
      }
    }
  }

  /** Sets TCP_NODELAY. Otherwise each line waits up to 40 ms for the last to be acknowledged. */
  private void sendAtOnce() throws SocketException {
    if (socket == null) {
      Object connection = Internals.read(controller.getAct(), "writerProvider");
      socket = (Socket) Internals.read(connection, "socket");
      socket.setTcpNoDelay(true);
    }
  }
}
