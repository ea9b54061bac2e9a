import type { Body } from "./body.ts";
import type { ReplyFault } from "./faults.ts";
import type { Reply } from "./reply.ts";

export interface HttpRequest {
  url: string;
  /** POST if there is a body, else GET. */
  method?: string;
  /** Later names win, in any letter case. Their values never reach a `Failure`. */
  headers?: Record<string, string>;
  body?: Body;
  /** The deadline, which covers the retry too. */
  signal: AbortSignal;
  maxReplyBytes?: number;
  /**
   * What earns the one retry. `transient`, the default: any passing fault. `unaccepted`: only one that shows that the
   * vendor took no work on, for a request that must not be paid for twice.
   */
  retry?: "transient" | "unaccepted" | "never";
  /** A vendor's own way to report a fault. It sees every reply first, a 200 too. */
  judge?: (reply: Reply) => ReplyFault | undefined;
  /** Hears at once of each wait that the vendor asks for, so that others can keep it too. */
  onPause?: (ms: number) => Promise<void>;
}
