package defilade.example;

import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004Bot;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;
import cz.cuni.amis.pogamut.ut2004.utils.UT2004BotRunner;
import defilade.client.Hints;
import defilade.pogamut.Defilade;

/** Roams for pickups, shoots at the enemies that it sees, and escapes from them when hurt. */
public class TacticalBot extends UT2004BotModuleController<UT2004Bot<?, ?, ?>> {
  private static final int BADLY_HURT = 40;

  private Defilade defilade;

  @Override
  public void prepareBot(UT2004Bot<?, ?, ?> bot) {
    defilade = Defilade.install(this); // The only line that a bot needs.
    defilade.setExplain(true);
  }

  @Override
  public void logic() {
    Player enemy = getPlayers().getNearestVisibleEnemy();
    defilade.setIntent(intent(enemy));
    if (!getNavigation().isNavigating()) {
      getNavigation().navigate(getNavPoints().getRandomNavPoint());
    }
    if (enemy != null) {
      getShoot().shoot(enemy);
    } else if (Boolean.TRUE.equals(getInfo().isShooting())) {
      getShoot().stopShooting();
    }
    Hints hints = defilade.getHints();
    getNavigation().setFocus(enemy != null ? enemy : lookAt(hints));
  }

  private String intent(Player enemy) {
    if (enemy == null) {
      return "roam";
    }
    return getInfo().getHealth() < BADLY_HURT ? "escape" : "fight";
  }

  private static Location lookAt(Hints hints) {
    boolean hasAdvice = hints != null && hints.look != null;
    return hasAdvice ? new Location(hints.look.x, hints.look.y, hints.look.z) : null;
  }

  public static void main(String[] arguments) {
    new UT2004BotRunner<>(TacticalBot.class, "Tactical").setMain(true).startAgent();
  }
}
