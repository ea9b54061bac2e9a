import { expect, test } from "vitest";
import { withoutReadText } from "./without-read-text.ts";

test.for([
  [" A dog's bowl on a mat.", "A dog's bowl on a mat."],
  [" The image depicts a waterfall with distinct features.", "A waterfall with distinct features."],
  [' A receipt from a restaurant and a note that says "takeout.', "A receipt from a restaurant and a note."],
  [" A receipt with a total of $12.", "A receipt."],
  [" A bill from Golden Arches dated 2018.", "A bill."],
  [" A sign with the words 'keep out' on it.", "A sign."],
  [' The word "RED" is written in red letters.', "A picture with text."],
  [" A street with cars, trees, and a", "A street with cars, trees."],
  [" A café in the rain.", "A café in the rain."],
  [".", ""],
])("%j becomes %j", ([answer, caption]) => {
  expect(withoutReadText(answer)).toBe(caption);
});
