package defilade.client;

import java.util.List;

/** The answer to a query for places. */
public final class Places {
  /** One of found, fallback and none. */
  public final String status;
  /** The best comes first. */
  public final List<Spot> spots;
  /** True if rays cast against the level's geometry confirmed the query's requirements on sight. */
  public final boolean confirmed;

  Places(Fields fields) {
    status = fields.text("status");
    spots = fields.list("spots", spot -> new Spot(new Fields(spot)));
    confirmed = fields.flag("confirmed");
  }
}
