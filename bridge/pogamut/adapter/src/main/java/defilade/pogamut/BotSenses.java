package defilade.pogamut;

import cz.cuni.amis.pogamut.base.agent.navigation.PathExecutorState;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.base3d.worldview.object.Velocity;
import cz.cuni.amis.pogamut.unreal.communication.messages.UnrealId;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensomotoric.Weapon;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.AgentInfo;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004PathExecutor;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.BotDamaged;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.BotKilled;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Bumped;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.GameRestarted;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.HearNoise;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.HearPickup;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.IncomingProjectile;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.ItemPickedUp;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.PlayerKilled;
import defilade.client.PlanRequest;
import defilade.client.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Copies what Pogamut's sensor modules know into requests for the planner. */
final class BotSenses {
  private static final int NO_TEAM = 255;
  private static final double OWN_SHOT = 30;
  /** For this many game seconds after a hit, the bot counts as being in a fight. */
  private static final double UNDER_FIRE_SECONDS = 2.5;
  /** A bot that rises or falls faster than this, in uu a second, is not on the ground. */
  private static final double AIRBORNE_SPEED = 50;
  private static final Consumer<PlanRequest> NOTHING = request -> {};

  private final UT2004BotModuleController<?> controller;
  private final AgentInfo info;
  private final Hearing hearing;
  private final Bumps bumps = new Bumps();
  private final MatchClock clock = new MatchClock();
  /**
   * Observations that have not been sent yet. Only the latest about each subject is kept, so that
   * the map stays small while the bot makes no requests.
   */
  private final Map<String, Consumer<PlanRequest>> unsent = new LinkedHashMap<>();
  /**
   * Reports the current link as failed. It is prepared at each step, because Pogamut clears the
   * path before it says that the bot is stuck.
   */
  private volatile Consumer<PlanRequest> blame = NOTHING;
  private volatile double hitAt = Double.NEGATIVE_INFINITY;

  BotSenses(UT2004BotModuleController<?> controller, Events events) {
    this.controller = controller;
    info = controller.getInfo();
    hearing = new Hearing(controller.getPlayers(), this::noteEnemy);
    events.on(BotKilled.class, death -> note("death", PlanRequest::died));
    events.on(BotKilled.class, death -> hitAt = Double.NEGATIVE_INFINITY);
    events.on(BotDamaged.class, hit -> hitAt = now());
    events.on(PlayerKilled.class, death -> noteDeath(death.getId()));
    events.on(HearNoise.class, this::noteNoise);
    events.on(HearPickup.class, sound -> noteTaken(sound.getSource()));
    events.on(ItemPickedUp.class, pickup -> noteTaken(pickup.getId()));
    events.on(Bumped.class, bump -> noteBump(bump.getId()));
    events.on(GameRestarted.class, this::noteRestart);
  }

  /** Tells the planner of the links on which this executor gets stuck. */
  void watch(IUT2004PathExecutor<?> mover) {
    mover.getState().addStrongListener(change -> {
      if (change.getState() == PathExecutorState.SWITCHED_TO_ANOTHER_PATH_ELEMENT) {
        blame = blameFor(mover.getPath(), mover.getPathElementIndex());
      } else if (change.getState() == PathExecutorState.PATH_COMPUTED) {
        blame = NOTHING;
      } else if (change.getState() == PathExecutorState.STUCK) {
        noteStuck();
      }
    });
  }

  static Vector vector(Location location) {
    return new Vector(location.x, location.y, location.z);
  }

  boolean hasSpawned() {
    return info.getLocation() != null;
  }

  Location location() {
    return info.getLocation();
  }

  boolean isAirborne() {
    return info.getVelocity() != null && Math.abs(info.getVelocity().z) > AIRBORNE_SPEED;
  }

  /** Returns whether the bot sees an enemy, or has just been hit. */
  boolean isInFight() {
    return !controller.getPlayers().getVisibleEnemies().isEmpty()
        || now() < hitAt + UNDER_FIRE_SECONDS;
  }

  /** Records what the bot sees and hears now, to be sent with its next request. */
  void look() {
    clock.noteBatch(now());
    if (hasSpawned()) {
      hearing.endBatch(now(), vector(info.getLocation()));
    }
    for (Player enemy : controller.getPlayers().getVisibleEnemies().values()) {
      if (enemy.getLocation() != null) {
        noteEnemy(enemy.getId().getStringId(), vector(enemy.getLocation()), enemy.getWeapon());
      }
    }
    for (NavPoint spot : controller.getWorldView().getAllVisible(NavPoint.class).values()) {
      if (spot.getItem() != null) {
        boolean isThere = spot.isItemSpawned();
        note("spot " + Names.of(spot), request -> request.pickupSeen(Names.of(spot), isThere));
      }
    }
  }

  /** Adds the bot's current state and its unsent observations, and then clears the observations. */
  synchronized PlanRequest report(PlanRequest request) {
    for (UnrealId inView : controller.getPlayers().getVisibleEnemies().keySet()) {
      unsent.remove("enemy " + inView.getStringId());
    }
    hearing.reportUnknownShooters(request);
    unsent.values().forEach(item -> item.accept(request));
    unsent.clear();
    return describe(request).bot(info.getId().getStringId());
  }

  /** Does as {@link #report}, but keeps a death for the next request too. */
  synchronized PlanRequest reportKeepingDeath(PlanRequest request) {
    Consumer<PlanRequest> death = unsent.get("death");
    report(request);
    if (death != null) {
      note("death", death);
    }
    return request;
  }

  /** Adds the bot's current state, and none of its unsent observations. */
  PlanRequest describe(PlanRequest request) {
    request.map(controller.getGame().getMapName()).time(now()).matchStart(clock.matchStart());
    request.health(Math.max(info.getHealth(), 0)).armor(Math.max(info.getArmor(), 0));
    request.facing(vector(info.getRotation().toLocation()));
    if (info.getTeam() != NO_TEAM) {
      request.team(info.getTeam());
    }
    if (controller.getCTF().getOurFlag() != null) {
      request.flagGame();
    }
    if (controller.getCTF().isBotCarryingEnemyFlag()) {
      request.hasFlag();
    }
    describeWeapons(request);
    describePlayers(request);
    describeProjectiles(request);
    return request;
  }

  private void describeWeapons(PlanRequest request) {
    if (Boolean.TRUE.equals(controller.getGame().getWeaponsStay())) {
      request.weaponStay();
    }
    Weapon inHand = controller.getWeaponry().getCurrentWeapon();
    Armament armament = new Armament();
    for (Weapon carried : controller.getWeaponry().getWeapons().values()) {
      armament.carry(carried.getType().getName(), carried.getPrimaryAmmo());
    }
    if (inHand != null) {
      armament.hold(inHand.getType().getName(), inHand.getPrimaryAmmo());
    }
    armament.describe(request);
  }

  private void describePlayers(PlanRequest request) {
    for (Player enemy : controller.getPlayers().getVisibleEnemies().values()) {
      if (enemy.getLocation() != null) {
        String id = enemy.getId().getStringId();
        request.visibleEnemy(id, vector(enemy.getLocation()), enemy.getWeapon());
      }
    }
    for (Player friend : controller.getPlayers().getVisibleFriends().values()) {
      if (friend.getLocation() != null) {
        request.teammate(vector(friend.getLocation()));
      }
    }
  }

  private void describeProjectiles(PlanRequest request) {
    for (IncomingProjectile shot :
        controller.getWorldView().getAllVisible(IncomingProjectile.class).values()) {
      // The message names no shooter, but its origin is the shooter's current position.
      boolean isOwn =
          shot.getOrigin() != null && shot.getOrigin().getDistance(info.getLocation()) < OWN_SHOT;
      Velocity pace = shot.getVelocity();
      double radius = StockClasses.splashRadius(shot.getType(), shot.getDamageRadius());
      if (radius > 0 && !isOwn && shot.getLocation() != null && pace != null) {
        Vector velocity = new Vector(pace.x, pace.y, pace.z);
        request.zone(vector(shot.getLocation()), radius, velocity);
      }
    }
  }

  /** The server also reports bumps with other actors, such as crates, which will not move away. */
  private void noteBump(UnrealId other) {
    if (isEnemy(other) || controller.getPlayers().getFriends().containsKey(other)) {
      bumps.noteBump(now());
    }
  }

  private void noteStuck() {
    if (!hasSpawned() || bumps.isLinkToBlame(vector(info.getLocation()), now())) {
      note("failure", blame);
    }
  }

  /** Drops what was seen before a restart, which puts every player and pickup back. */
  private synchronized void noteRestart(GameRestarted restart) {
    if (restart.isFinished()) {
      clock.noteRestart();
      unsent.keySet().removeIf(subject -> !subject.equals("death"));
    }
  }

  private void noteNoise(HearNoise noise) {
    if (hasSpawned() && noise.getRotation() != null) {
      Vector direction = vector(noise.getRotation().toLocation());
      Vector source = vector(info.getLocation()).moved(direction, noise.getDistance());
      hearing.hear(noise.getSource(), noise.getType(), source);
    }
  }

  private void noteEnemy(String name, Vector position, String weapon) {
    double time = now();
    note("enemy " + name, request -> request.knownEnemy(name, position, weapon, time));
  }

  private void noteDeath(UnrealId victim) {
    hearing.forget(victim);
    if (isEnemy(victim)) {
      note("enemy " + victim.getStringId(), request -> request.killed(victim.getStringId()));
    }
  }

  private void noteTaken(UnrealId item) {
    for (NavPoint spot : controller.getNavPoints().getNavPoints().values()) {
      if (item != null && item.equals(spot.getItem())) {
        note("taken " + Names.of(spot), request -> request.pickupTaken(Names.of(spot)));
        note("spot " + Names.of(spot), NOTHING);
      }
    }
  }

  /**
   * Returns a report that the link into the path's element {@code heading} failed. The link is read
   * from the path, because the executor skips a teleporter's exit and then names no link.
   */
  private static Consumer<PlanRequest> blameFor(List<?> path, int heading) {
    boolean missedTeleporter = isTeleporter(path, heading - 1) && isTeleporter(path, heading - 2);
    int end = missedTeleporter ? heading - 1 : heading;
    NavPoint from = waypointAt(path, end - 1);
    NavPoint to = waypointAt(path, end);
    return from == null || to == null
        ? NOTHING
        : request -> request.failedLink(Names.of(from), Names.of(to));
  }

  private static boolean isTeleporter(List<?> path, int index) {
    NavPoint waypoint = waypointAt(path, index);
    return waypoint != null && waypoint.isTeleporter();
  }

  private static NavPoint waypointAt(List<?> path, int index) {
    Object element = path != null && index >= 0 && index < path.size() ? path.get(index) : null;
    return element instanceof NavPoint ? (NavPoint) element : null;
  }

  private synchronized void note(String subject, Consumer<PlanRequest> item) {
    unsent.put(subject, item);
  }

  private boolean isEnemy(UnrealId player) {
    return controller.getPlayers().getEnemies().containsKey(player);
  }

  double now() {
    return Math.max(info.getTime(), 0);
  }
}
