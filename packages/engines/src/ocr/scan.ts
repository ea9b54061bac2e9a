import type { Grey } from "./grey.ts";
import { type Survey, surveyOf } from "./ink/survey.ts";
import { poseOf } from "./page/pose.ts";
import type { Region } from "./region.ts";
import { type Pose, Sheet } from "./sheet.ts";

/** A picture laid level, and what its ink shows there. */
export interface Scan {
  sheet: Sheet;
  survey: Survey;
}

/** The shorter side of a page at 200 dpi, at which small print still has its shapes. */
const maxEdge = 1700;

/** Scans one picture in any pose, and in each only once. */
export class Scanner {
  readonly grey: Grey;
  #last?: { key: string; scan: Scan };

  constructor(grey: Grey) {
    this.grey = grey;
  }

  /** In the pose that these lines show. */
  scanFor(lines: readonly { region: Region }[]): Scan {
    return this.scan(
      poseOf(
        lines.map(({ region }) => region),
        this.grey,
      ),
    );
  }

  scan(pose: Pose): Scan {
    const key = [pose.angle, pose.rowFan ?? 0, pose.columnFan ?? 0, pose.lean ?? 0].join();
    if (this.#last?.key !== key) {
      const scale = maxEdge / Math.min(this.grey.width, this.grey.height);
      const sheet = new Sheet(this.grey, pose, scale < 0.85 ? scale : 1);
      this.#last = { key, scan: { sheet, survey: surveyOf(sheet.draw()) } };
    }
    return this.#last.scan;
  }
}
