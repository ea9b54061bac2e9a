import { BaseSequencer, type TestSpecification } from "vitest/node";

/** With no earlier run to go by, Vitest takes a file's size for its time. These are short, and take minutes. */
const longest = /\/(package|[a-z]+-crashes)\.test\.ts$/;

/** Keeps a long file from starting late, and running on alone. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isLong = ({ moduleId }: TestSpecification) => Number(longest.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}
