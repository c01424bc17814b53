package defilade.example;

import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004Bot;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;
import cz.cuni.amis.pogamut.ut2004.utils.UT2004BotRunner;
import defilade.client.Hints;
import defilade.client.Route;
import defilade.pogamut.Defilade;

/** Runs from waypoint to waypoint, out of its enemies' sight, and shoots at those that it sees. */
public class TacticalBot extends UT2004BotModuleController<UT2004Bot<?, ?, ?>> {
  private Defilade defilade;

  @Override
  public void prepareBot(UT2004Bot<?, ?, ?> bot) {
    defilade = Defilade.install(this).setProfile("cautious"); // The only line that a bot needs.
  }

  @Override
  public void logic() {
    if (!getNavigation().isNavigating()) {
      getNavigation().navigate(getNavPoints().getRandomNavPoint());
    }
    Player enemy = getPlayers().getNearestVisibleEnemy();
    if (enemy != null) {
      getShoot().shoot(enemy);
    } else if (Boolean.TRUE.equals(getInfo().isShooting())) {
      getShoot().stopShooting();
    }
    Hints hints = defilade.getHints();
    getNavigation().setFocus(enemy != null ? enemy : lookAt(hints));
    Route route = defilade.getRoute();
    if (route != null && route.changed) {
      String news = enemy == null ? "New route: " : "Enemy in sight, new route: ";
      getLog().info(news + route.waypoints);
    }
  }

  private static Location lookAt(Hints hints) {
    boolean hasAdvice = hints != null && hints.look != null;
    return hasAdvice ? new Location(hints.look.x, hints.look.y, hints.look.z) : null;
  }

  public static void main(String[] arguments) {
    new UT2004BotRunner<>(TacticalBot.class, "Tactical").setMain(true).startAgent();
  }
}
