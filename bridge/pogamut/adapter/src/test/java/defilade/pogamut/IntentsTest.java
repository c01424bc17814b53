package defilade.pogamut;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class IntentsTest {
  @Test
  void anIntentIsReadInAnyLetterCaseAndNullStaysNull() {
    assertEquals("roam", Intents.checked("The intent", "Roam "));
    assertNull(Intents.checked("The intent", null));
  }

  @Test
  void aWrongWordIsRefusedWithTheChoices() {
    Exception fault =
        assertThrows(IllegalArgumentException.class, () -> Intents.checked("The intent", "flee"));
    assertEquals(
        "The intent must be one of [fight, arrive, escape, roam], not 'flee'.", fault.getMessage());
  }
}
