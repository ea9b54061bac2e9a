import { Failure } from "@mediabus/core/failure";
import type { Draft } from "./draft.ts";
import type { Scan } from "./scan-reader.ts";

const maxRuns = 12;

/** What a user is told of a document: each thing once, with the pages that it is true of. */
export class Remarks {
  hasScannedText = false;
  readonly #draft: Draft;
  readonly #passedOver: (number | undefined)[] = [];
  readonly #lacking: { page?: number; why: string }[] = [];
  readonly #notices: Set<string>;
  #scanFailure?: Failure;

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#notices = new Set(draft.notices);
  }

  /** Notes a picture that only illustrates the text. It adds no text. */
  passOver(page?: number): string {
    this.#passedOver.push(page);
    return "";
  }

  /** Notes how a scan was read, and gives its text. */
  take(scan: Scan | Failure, page?: number): string {
    if (scan instanceof Failure) {
      this.#scanFailure ??= scan;
      this.#lacking.push({ page, why: `A picture that may hold text was not read. ${scan.message}` });
      return "";
    }
    for (const why of scan.warnings) this.#lacking.push({ page, why });
    for (const notice of scan.notices) this.#notices.add(notice);
    this.hasScannedText ||= scan.text !== "";
    return scan.text;
  }

  warnings(): string[] {
    const { warnings, lostPages, failure, sections } = this.#draft;
    const lastPage = sections.at(-1)?.page;
    const byCause = Map.groupBy(this.#lacking, ({ why }) => why);
    return [
      ...warnings,
      ...(lostPages.length > 0 ? [about(lostPages, "The page is damaged, and was not read.")] : []),
      ...[...byCause].map(([why, all]) =>
        about(
          all.map(({ page }) => page),
          why,
        ),
      ),
      ...(failure ? [`Reading stopped ${lastPage ? `at page ${lastPage}` : "early"}. ${failure.message}`] : []),
    ];
  }

  notices(): string[] {
    const pictures = about(
      this.#passedOver,
      "Pictures beside the text were not read. Send one by itself to have it read.",
    );
    return [...this.#notices, ...(this.#passedOver.length > 0 ? [pictures] : [])];
  }

  /** For a document that gave no text. */
  whyEmpty(): Failure {
    const [warning] = this.warnings();
    if (!warning) return new Failure("empty", "The document holds no text.");
    return new Failure(this.#scanFailure?.reason ?? "unreadable", warning);
  }
}

/** "Pages 1 to 3, 7: " and the remark, where the document has pages. */
function about(pages: (number | undefined)[], remark: string): string {
  const sorted = [...new Set(pages.flatMap((page) => page ?? []))].sort((a, b) => a - b);
  if (sorted.length === 0) return remark;
  const runs = [...Map.groupBy(sorted, (page, index) => page - index).values()];
  const named = runs.map((run) => (run.length > 1 ? `${run[0]} to ${run.at(-1)}` : `${run[0]}`));
  const list = named.slice(0, maxRuns).join(", ") + (named.length > maxRuns ? " and more" : "");
  return `${sorted.length > 1 ? "Pages" : "Page"} ${list}: ${remark}`;
}
