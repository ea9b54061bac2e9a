import { expect, it } from "vitest";
import { configWith } from "../../../../../test/support/music-world.ts";
import { workflowProblem } from "./workflow.ts";

const { comfy } = configWith().music.plugins;

it("accepts a workflow in API format", () => {
  expect(workflowProblem(comfy)).toBeUndefined();
});

it.each([
  [{ workflow: { nodes: [{ id: 1 }], links: [] } }, /editor's format.*Export \(API\)/],
  [{ workflow: { 1: { inputs: {} } } }, /not in API format/],
  [{ promptNodeId: "7" }, /promptNodeId is "7", but the workflow's nodes are: 1, 2, 3, 9/],
  [{ outputNodeId: "constructor" }, /outputNodeId is "constructor"/],
  [{ promptInputName: "tags" }, /no input "tags". Set promptInputName to one of: text/],
  [{ seedInputName: "noise_seed" }, /Set seedInputName/],
  [{ lyricsNodeId: "1" }, /no input "lyrics". Set lyricsInputName/],
  [{ lyricsNodeId: "1", lyricsInputName: "text" }, /"text" of node 1 is named for prompt and lyrics/],
  [{ durationNodeIds: ["2"] }, /no input "seconds". Set durationInputName/],
])("names the cause of %j", (change, cause) => {
  expect(workflowProblem({ ...comfy, ...change })).toMatch(cause);
});
