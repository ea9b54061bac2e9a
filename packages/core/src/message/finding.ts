import type { Attempt } from "../attempt.ts";
import type { Gap } from "../events/message-events.ts";
import type { Segment } from "../reading.ts";
import type { Verdict } from "../verdict.ts";

/** What a job and all its children have found. It has either a text or a verdict. */
export interface Finding {
  verdict?: Verdict;
  text?: string;
  transcript?: string;
  language?: string;
  model?: string;
  cached?: boolean;
  durationSeconds?: number;
  segments?: Segment[];
  gaps?: Gap[];
  warnings?: string[];
  attempts: Attempt[];
}
