package cz.cuni.amis.pogamut.base.utils.logging;

import java.util.logging.Logger;

public abstract class LogCategory extends Logger {
  LogCategory() {
    super(null, null);
  }
}
