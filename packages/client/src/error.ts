/** The server turned a call or a message down. AWS's own errors, such as a denied permission, pass through unchanged. */
export class MediabusError extends Error {
  override readonly name = "MediabusError";
  /** For programs: `notFound`, `badRequest`, `timeout` and so on. An open set. */
  readonly reason: string;

  constructor(reason: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}
