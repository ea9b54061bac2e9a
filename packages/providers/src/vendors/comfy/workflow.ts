import * as z from "zod";

/** A ComfyUI graph in API format, by node id. */
export const Workflow = z.record(
  z.string(),
  z.looseObject({ class_type: z.string(), inputs: z.record(z.string(), z.unknown()) }),
);
export type Workflow = z.infer<typeof Workflow>;

/** How the names of a node's two settings start. */
type Role = "prompt" | "seed" | "inputImage" | "lyrics" | "duration";

export interface WorkflowSettings {
  workflow: Record<string, unknown>;
  promptNodeId: string;
  promptInputName: string;
  outputNodeId?: string;
  seedNodeId?: string;
  seedInputName: string;
  inputImageNodeId?: string;
  inputImageInputName: string;
  lyricsNodeId?: string;
  lyricsInputName?: string;
  durationNodeIds?: string[];
  durationInputName?: string;
}

const howToExport = "In ComfyUI, choose Workflow > Export (API), and use that file.";

const withoutSeed =
  "The workflow has no seed, so ComfyUI would repeat a cached track. Set seedNodeId and seedInputName.";

/** Why a workflow and its node settings cannot run, if they cannot. */
export function workflowProblem(comfy: WorkflowSettings): string | undefined {
  if (Array.isArray(comfy.workflow.nodes)) return `The workflow is in the editor's format. ${howToExport}`;
  const { data: workflow } = Workflow.safeParse(comfy.workflow);
  if (!workflow) return `The workflow is not in API format, where each node has class_type and inputs. ${howToExport}`;
  const inputs = inputsOf(comfy, workflow);
  const problems = [
    comfy.outputNodeId === undefined ? undefined : nodeProblem(workflow, "output", comfy.outputNodeId),
    ...inputs.map(({ role, nodeId, input }) => nodeProblem(workflow, role, nodeId, input)),
    sharedInputProblem(inputs),
    inputs.some(({ role }) => role === "seed") ? undefined : withoutSeed,
  ];
  return problems.find(Boolean);
}

type Place = readonly [Role, nodeId: string | undefined, input: string];

interface WorkflowInput {
  role: Role;
  nodeId: string;
  input: string;
}

/** Each place in the graph that gets a value. A seed and lyrics are looked for, unless the config names their node. */
export function inputsOf(comfy: WorkflowSettings, workflow: Workflow): WorkflowInput[] {
  // ACE-Step's latent node has `seconds`, and from version 1.5 its encoder also has `duration`.
  const lengthInput = (nodeId: string): string =>
    comfy.durationInputName ??
    ["seconds", "duration"].find((name) => name in (workflow[nodeId]?.inputs ?? {})) ??
    "seconds";
  const named = (role: Role, nodeId: string | undefined, input: string, aliases: string[] = []): Place[] =>
    nodeId === undefined
      ? Object.entries(workflow).flatMap(([id, { inputs }]) =>
          [input, ...aliases]
            .filter((name) => name in inputs && !(id === comfy.promptNodeId && name === comfy.promptInputName))
            .map((name): Place => [role, id, name]),
        )
      : [[role, nodeId, input]];
  const places: Place[] = [
    ["prompt", comfy.promptNodeId, comfy.promptInputName],
    ...named("seed", comfy.seedNodeId, comfy.seedInputName, ["noise_seed"]),
    ["inputImage", comfy.inputImageNodeId, comfy.inputImageInputName],
    ...named("lyrics", comfy.lyricsNodeId, comfy.lyricsInputName ?? "lyrics"),
    ...(comfy.durationNodeIds ?? []).map((nodeId) => ["duration", nodeId, lengthInput(nodeId)] as const),
  ];
  return places.flatMap(([role, nodeId, input]) => (nodeId === undefined ? [] : { role, nodeId, input }));
}

function sharedInputProblem(inputs: WorkflowInput[]): string | undefined {
  const byPlace = Map.groupBy(inputs, ({ nodeId, input }) => `The input "${input}" of node ${nodeId}`);
  for (const [place, sharers] of byPlace) {
    const roles = [...new Set(sharers.map(({ role }) => role))];
    if (roles.length > 1) return `${place} is named for ${roles.join(" and ")}. Give each its own.`;
  }
  return undefined;
}

function nodeProblem(workflow: Workflow, role: string, id: string, input?: string): string | undefined {
  const node = Object.hasOwn(workflow, id) ? workflow[id] : undefined;
  if (!node) return `${role}NodeId is "${id}", but the workflow's nodes are: ${Object.keys(workflow).join(", ")}.`;
  // ComfyUI ignores an input that a node does not have, so the track would not follow the prompt.
  if (input === undefined || Object.hasOwn(node.inputs, input)) return undefined;
  const inputs = Object.keys(node.inputs).join(", ");
  return `Node ${id} (${node.class_type}) has no input "${input}". Set ${role}InputName to one of: ${inputs}.`;
}
