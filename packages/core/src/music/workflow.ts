import * as z from "zod";
import type { Comfy } from "../config.ts";

/** A ComfyUI graph in API format, by node id. */
export const Workflow = z.record(
  z.string(),
  z.looseObject({ class_type: z.string(), inputs: z.record(z.string(), z.unknown()) }),
);
export type Workflow = z.infer<typeof Workflow>;

const howToExport = "In ComfyUI, choose Workflow > Export (API), and use that file.";

/** Why a workflow and its node settings cannot run, if they cannot. */
export function workflowProblem(comfy: Comfy): string | undefined {
  if (Array.isArray(comfy.workflow.nodes)) return `The workflow is in the editor's format. ${howToExport}`;
  const { data: workflow } = Workflow.safeParse(comfy.workflow);
  if (!workflow) return `The workflow is not in API format, where each node has class_type and inputs. ${howToExport}`;
  return (
    nodeProblem(workflow, "prompt", comfy.promptNodeId, comfy.promptInputName) ??
    nodeProblem(workflow, "output", comfy.outputNodeId) ??
    nodeProblem(workflow, "seed", comfy.seedNodeId, comfy.seedInputName) ??
    nodeProblem(workflow, "inputImage", comfy.inputImageNodeId, comfy.inputImageInputName)
  );
}

function nodeProblem(workflow: Workflow, role: string, id?: string, input?: string): string | undefined {
  if (id === undefined) return undefined;
  const node = Object.hasOwn(workflow, id) ? workflow[id] : undefined;
  if (!node) return `${role}NodeId is "${id}", but the workflow's nodes are: ${Object.keys(workflow).join(", ")}.`;
  // ComfyUI ignores an input that a node does not have, so the track would not follow the prompt.
  if (input === undefined || Object.hasOwn(node.inputs, input)) return undefined;
  const inputs = Object.keys(node.inputs).join(", ");
  return `Node ${id} (${node.class_type}) has no input "${input}". Set ${role}InputName to one of: ${inputs}.`;
}
