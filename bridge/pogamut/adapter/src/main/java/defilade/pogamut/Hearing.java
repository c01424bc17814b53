package defilade.pogamut;

import cz.cuni.amis.pogamut.unreal.communication.messages.UnrealId;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.Players;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;
import defilade.client.PlanRequest;
import defilade.client.Vector;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Finds enemies' positions from noises. Sounds of pain and landing name a player. Shots do not. */
final class Hearing {
  /** Receives the position where a known enemy was heard, and its weapon if that is known. */
  interface Listener {
    void heard(String enemy, Vector position, String weapon);
  }

  private final Players players;
  private final Listener listener;
  private final Gunfire gunfire = new Gunfire();
  /** Noises wait for the end of their batch, when it is known who is in sight. */
  private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

  Hearing(Players players, Listener listener) {
    this.players = players;
    this.listener = listener;
  }

  void hear(UnrealId source, String sourceClass, Vector position) {
    String name = source == null ? "" : source.getStringId();
    waiting.add(() -> interpret(name, sourceClass, position));
  }

  void forget(UnrealId player) {
    if (player != null) {
      gunfire.forget(player.getStringId());
    }
  }

  void endBatch(double time, Vector ownPosition) {
    gunfire.beginBatch(time, ownPosition);
    placeAll(players.getVisibleFriends().values());
    placeAll(players.getVisibleEnemies().values());
    for (Runnable noise = waiting.poll(); noise != null; noise = waiting.poll()) {
      noise.run();
    }
  }

  void reportUnknownShooters(PlanRequest request) {
    gunfire.report(request);
  }

  private void placeAll(Collection<Player> inSight) {
    for (Player player : inSight) {
      if (player.getLocation() != null) {
        Vector position = BotSenses.vector(player.getLocation());
        gunfire.place(player.getId().getStringId(), position, player.getWeapon());
      }
    }
  }

  private void interpret(String source, String sourceClass, Vector position) {
    if (namesOf(players.getEnemies()).contains(source)
        || namesOf(players.getFriends()).contains(source)) {
      hearPlayer(source, position, null);
    } else if (gunfire.isAnothersShot(position, sourceClass)) {
      String shooter = gunfire.likelyShooter(position, sourceClass);
      if (shooter == null) {
        gunfire.noteUnknownShooter(position, sourceClass);
      } else {
        hearPlayer(shooter, position, sourceClass);
      }
    }
  }

  private void hearPlayer(String player, Vector position, String weapon) {
    if (namesOf(players.getVisibleEnemies()).contains(player)) {
      return;
    }
    gunfire.place(player, position, weapon);
    if (namesOf(players.getEnemies()).contains(player)) {
      listener.heard(player, position, weapon);
    }
  }

  private static Set<String> namesOf(Map<UnrealId, Player> group) {
    Set<String> names = new HashSet<>();
    group.keySet().forEach(id -> names.add(id.getStringId()));
    return names;
  }
}
