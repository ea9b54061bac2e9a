/** One arrival of an event. It comes again unless it is acknowledged. */
export interface Delivery {
  /** The whole EventBridge event, as JSON. */
  body: string;
  /** 1 the first time. */
  count: number;
  hideFor(seconds: number): Promise<unknown>;
  acknowledge(): Promise<unknown>;
}

/** Where a subscription's events wait: in SQS, or on a server. */
export interface EventQueue {
  /** Makes it, or brings one that exists up to date. */
  create(): Promise<void>;
  /** The next event, hidden from others for that long, or none after a while. Throws once `signal` aborts. */
  receive(hideSeconds: number, signal: AbortSignal): Promise<Delivery | undefined>;
  /** Removes whatever there is of it, and the events that are waiting. */
  remove(): Promise<void>;
}
