package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OptionsTest {
  @AfterEach
  void forget() {
    System.clearProperty("defilade.trial");
  }

  @Test
  void aFlagIsReadInAnyLetterCase() {
    System.setProperty("defilade.trial", "True ");
    assertTrue(Options.flag("trial", false));
  }

  @Test
  void aValueThatMeansNothingIsRefusedByName() {
    System.setProperty("defilade.trial", "yes");
    Exception fault = assertThrows(IllegalArgumentException.class, () -> Options.flag("trial", true));
    assertEquals("defilade.trial must be one of [true, false], not 'yes'.", fault.getMessage());
    assertThrows(IllegalArgumentException.class, () -> Options.number("trial", 1));
  }
}
