package cz.cuni.amis.pogamut.ut2004.bot;

public interface IUT2004BotController<B> {}
