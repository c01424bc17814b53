package cz.cuni.amis.pogamut.ut2004.agent.navigation.navmesh.pathfollowing;

import cz.cuni.amis.pogamut.ut2004.agent.navigation.IUT2004Navigation;

public abstract class NavMeshNavigation implements IUT2004Navigation {}
