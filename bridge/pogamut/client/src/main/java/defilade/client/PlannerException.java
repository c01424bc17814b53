package defilade.client;

/** A request that the service refused or did not answer. */
public final class PlannerException extends Exception {
  private static final long serialVersionUID = 1L;

  /** One of the wire protocol's error codes, or {@code timeout} or {@code bad_reply}. */
  public final String code;

  public PlannerException(String code, String message) {
    super(message);
    this.code = code;
  }
}
