package cz.cuni.amis.pogamut.ut2004.bot.command;

public abstract class AdvancedLocomotion {}
