package defilade.client;

import java.util.Collections;
import java.util.List;

/** One of the places that a query found. */
public final class Spot {
  public final String waypoint;
  public final Vector position;
  public final double score;
  /** The seconds that the bot needs to get there. */
  public final double seconds;
  /** True if the bot is hidden there only while it crouches. */
  public final boolean crouch;
  /**
   * The spot nearby that sees the target, whose {@code seconds} are the run to it from this spot.
   * It is null unless the query requires {@code peek}.
   */
  public final Spot peek;
  /**
   * The ways in that this spot sees, the busiest first. The list is empty unless the query names
   * {@code watches_ways_in}.
   */
  public final List<Vector> watches;

  Spot(Fields fields) {
    waypoint = fields.text("waypoint");
    position = fields.vector("position");
    score = fields.number("score");
    seconds = fields.number("seconds");
    crouch = fields.flag("crouch");
    peek = fields.has("peek") ? new Spot(fields.map("peek")) : null;
    watches =
        fields.has("watches") ? fields.list("watches", Fields::vectorOf) : Collections.emptyList();
  }
}
