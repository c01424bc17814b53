package defilade.pogamut;

import static java.util.Arrays.asList;
import static java.util.Collections.singleton;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BarredLinksTest {
  private final Set<String> graph = new HashSet<>(asList("AB", "CB", "CD"));
  private final BarredLinks barred = new BarredLinks((from, to) -> graph.contains(from + to));

  @Test
  void aRemovedLinkIsBarredInItsOwnDirectionUntilItIsPutBack() {
    assertFalse(barred.admit(asList("A", "B", "C", "D"), step -> false));
    assertTrue(barred.admit(asList("C", "B"), step -> false));
    assertEquals(singleton(asList("B", "C")), barred.current());
    graph.add("BC");
    assertTrue(barred.current().isEmpty());
  }
}
