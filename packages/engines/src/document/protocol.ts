import type { Reason } from "@mediabus/core/failure";
import type { PageRange } from "@mediabus/core/reading";

export type Task =
  | { task: "text"; pages: PageRange; maxChars: number }
  /** The bytes of a picture that an earlier report named. */
  | { task: "picture"; name: string };

/** What the parser's process is asked for, as JSON in its one argument. */
export type Request = Task & { path: string; contentType: string };

/** What it says of a document, a line of JSON each, as it reads: what it has said outlives a crash. */
export type Report =
  | { type: "pageCount"; count: number }
  /** A slide or a sheet is titled: its first text is a heading of ours. */
  | { type: "page"; page: number; isTitled: boolean }
  | { type: "lostPage"; page: number }
  | { type: "text"; text: string }
  /** A picture at this point of the text. A scan may hold text that the document does not hold otherwise. */
  | { type: "picture"; name: string; isScan: boolean }
  | { type: "warning" | "notice"; text: string }
  /** It stopped early, because it had more than `maxChars`. */
  | { type: "full" }
  | { type: "failure"; reason: Reason; message: string };
