package cz.cuni.amis.pogamut.ut2004.bot.impl;

import cz.cuni.amis.pogamut.base.communication.command.IAct;
import cz.cuni.amis.pogamut.base.utils.logging.LogCategory;
import cz.cuni.amis.pogamut.base3d.worldview.IVisionWorldView;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensomotoric.Weaponry;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.AgentInfo;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.CTF;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.Game;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.NavPoints;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.Players;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004Navigation;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.astar.UT2004AStar;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.floydwarshall.FloydWarshallMap;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.navmesh.pathfollowing.NavMeshNavigation;
import cz.cuni.amis.pogamut.ut2004.bot.IUT2004BotController;
import cz.cuni.amis.pogamut.ut2004.bot.command.AdvancedLocomotion;
import cz.cuni.amis.pogamut.ut2004.bot.command.ImprovedShooting;
import java.util.Random;

public class UT2004BotModuleController<B extends UT2004Bot<?, ?, ?>>
    implements IUT2004BotController<B> {
  public void prepareBot(B bot) {}
  public void logic() {}
  public native B getBot();
  public native LogCategory getLog();
  public native IVisionWorldView getWorldView();
  public native AgentInfo getInfo();
  public native CTF getCTF();
  public native Game getGame();
  public native NavPoints getNavPoints();
  public native Players getPlayers();
  public native Weaponry getWeaponry();
  public native AdvancedLocomotion getMove();
  public native ImprovedShooting getShoot();
  public native FloydWarshallMap getFwMap();
  public native IUT2004Navigation getNavigation();
  public native NavMeshNavigation getNMNav();
  public native UT2004AStar getAStar();
  public native IAct getAct();
  public native Random getRandom();
}
