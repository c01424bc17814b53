package defilade.pogamut;

import cz.cuni.amis.pogamut.base.factory.IAgentFactory;
import cz.cuni.amis.pogamut.ut2004.bot.IUT2004BotController;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004Bot;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotModuleController;
import cz.cuni.amis.pogamut.ut2004.bot.params.UT2004BotParameters;
import cz.cuni.amis.pogamut.ut2004.factory.guice.remoteagent.UT2004BotFactory;
import cz.cuni.amis.pogamut.ut2004.factory.guice.remoteagent.UT2004BotModule;
import cz.cuni.amis.pogamut.ut2004.utils.UT2004BotRunner;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts an unmodified bot's class for {@code defilade match}, with or without Defilade. */
public final class Launch {
  private static final String USAGE = "Usage: defilade.pogamut.Launch CLASS [--plain] [--count=N]";

  private Launch() {}

  public static void main(String[] arguments) {
    String className = null;
    boolean isPlain = false;
    int count = 1;
    for (String argument : arguments) {
      if (argument.equals("--plain")) {
        isPlain = true;
      } else if (argument.matches("--count=[1-9][0-9]?")) {
        count = Integer.parseInt(argument.substring(argument.indexOf('=') + 1));
      } else if (className == null && !argument.startsWith("-")) {
        className = argument;
      } else {
        throw new IllegalArgumentException("What is '" + argument + "'? " + USAGE);
      }
    }
    if (isPlain) {
      System.setProperty("defilade.routes", "false"); // The bot may install Defilade itself.
    }
    requireOpenClassLoader();
    String name = Options.text("name", "Bot");
    String host = Options.text("host", "127.0.0.1");
    int port = Options.number("port", 3000);
    new UT2004BotRunner<>(factoryOf(controllerClass(className), isPlain), name, host, port)
        .setMain(true)
        .startAgents(count);
  }

  /**
   * Fails with a clear message if {@code java.lang} is closed to reflection. Pogamut's Guice needs
   * it open, and otherwise fails with a long trace that hides the cause.
   */
  private static void requireOpenClassLoader() {
    try {
      ClassLoader.class.getDeclaredMethod("findClass", String.class).setAccessible(true);
    } catch (NoSuchMethodException | RuntimeException fault) {
      throw new IllegalStateException(
          "On this Java, Pogamut needs the option --add-opens java.base/java.lang=ALL-UNNAMED");
    }
  }

  private static IAgentFactory<UT2004Bot<?, ?, ?>, UT2004BotParameters> factoryOf(
      Class<? extends IUT2004BotController<?>> kind, boolean isPlain) {
    IAgentFactory<UT2004Bot<?, ?, ?>, UT2004BotParameters> usual =
        new UT2004BotFactory<>(new UT2004BotModule<>(kind));
    AtomicInteger made = new AtomicInteger();
    return parameters -> {
      UT2004Bot<?, ?, ?> bot = usual.newAgent(parameters);
      UT2004BotModuleController<?> controller = (UT2004BotModuleController<?>) bot.getController();
      if (Options.text("seed", null) != null) {
        controller.getRandom().setSeed(31L * Options.number("seed", 0) + made.getAndIncrement());
      }
      if (!isPlain) {
        Defilade.install(controller);
      }
      if (Options.text("lock_step", null) != null) {
        TurnEnds.install(controller);
      }
      return bot;
    };
  }

  @SuppressWarnings("unchecked")
  private static Class<? extends IUT2004BotController<?>> controllerClass(String name) {
    if (name == null) {
      throw new IllegalArgumentException(USAGE);
    }
    try {
      Class<?> kind = Class.forName(name);
      if (!UT2004BotModuleController.class.isAssignableFrom(kind)) {
        throw new IllegalArgumentException(name + " must extend UT2004BotModuleController.");
      }
      return (Class<? extends IUT2004BotController<?>>) kind;
    } catch (ClassNotFoundException fault) {
      throw new IllegalArgumentException(
          name + " is not on the class path. Give it with its package.", fault);
    }
  }
}
