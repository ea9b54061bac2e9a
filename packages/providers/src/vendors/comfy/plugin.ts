import type { Plugin, PluginSurroundings } from "@mediabus/core/catalog";
import type { Config, PluginSettings } from "@mediabus/core/config";
import { ConfigError } from "@mediabus/core/config/config-error";
import * as z from "zod";
import { section } from "./section.ts";
import { type WorkflowSettings, workflowProblem } from "./workflow.ts";

export const cloudUrl = "https://cloud.comfy.org";
const path = "plugins.entries.comfy.config.music";

type Settings = PluginSettings & WorkflowSettings & { mode: "local" | "cloud"; baseUrl: string };

/** As `plugin` made them. */
export function settingsIn(config: Config): Settings | undefined {
  return config.music.plugins.comfy as Settings | undefined;
}

export const plugin: Plugin<z.infer<typeof section>> = {
  section,
  needs: "workflow",
  settingsOf({ enabled, config: { mode, baseUrl, music } }, around): Settings | undefined {
    if (!enabled || !music) return undefined;
    const { workflowPath, durationNodeId, ...written } = music;
    const nodes = {
      ...written,
      workflow: music.workflow ?? readWorkflow(workflowPath, around),
      promptNodeId: music.promptNodeId.toString(),
      outputNodeId: music.outputNodeId?.toString(),
      seedNodeId: music.seedNodeId?.toString(),
      inputImageNodeId: music.inputImageNodeId?.toString(),
      lyricsNodeId: music.lyricsNodeId?.toString(),
      durationNodeIds: durationNodeId === undefined ? undefined : [durationNodeId].flat().map(String),
    };
    return {
      ...nodes,
      mode,
      baseUrl: baseUrl ?? around.baseUrl ?? (mode === "cloud" ? cloudUrl : "http://127.0.0.1:8188"),
      headers: around.headers,
      needsKey: mode === "cloud",
      problem: workflowProblem(nodes),
      imageProblem: nodes.inputImageNodeId
        ? undefined
        : "Its workflow has no place for an image. Set inputImageNodeId.",
    };
  },
  idleIn(written) {
    const inputs = Object.keys(written)
      .filter((key) => key.endsWith("InputName") && !/^(seed|lyrics)/.test(key))
      .map((key) => [key, key.replace(/InputName$/, "NodeId")] as const)
      .map(([key, node]) => [key, !(node in written) && `without ${node}`]);
    return { ...Object.fromEntries(inputs), workflowPath: "workflow" in written && "beside workflow. Keep one" };
  },
};

function readWorkflow(file: string | undefined, { readJson }: PluginSurroundings): Record<string, unknown> {
  if (!file) throw new ConfigError([`${path} needs a workflow or a workflowPath.`]);
  if (!readJson) throw new ConfigError([`${path}.workflowPath works only in a config file. Use workflow.`]);
  const subject = `The file at ${path}.workflowPath`;
  const { data: workflow } = z.record(z.string(), z.unknown()).safeParse(readJson(file, subject));
  if (!workflow) throw new ConfigError([`${subject} holds no workflow. Save it with ComfyUI's Export (API).`]);
  return workflow;
}
