import { type Catalog, musicVendorOf, splitModelReference } from "../catalog.ts";
import { Comfy, type Config } from "../config.ts";
import { ConfigError } from "./config-error.ts";
import type { ConfigFile } from "./file.ts";
import { parseJson5 } from "./json5.ts";
import { headerTemplates } from "./normalise-headers.ts";
import { choiceOf, normaliseProviders } from "./normalise-media.ts";

/** Gives the text of a file that the config names, or throws a `ConfigError`. */
export type ReadFile = (path: string) => string;

const comfyPath = "plugins.entries.comfy.config.music";

export function normaliseMusic(file: ConfigFile, catalog: Catalog, readFile: ReadFile | undefined): Config["music"] {
  const { defaults } = file.agents;
  const {
    primary,
    fallbacks = [],
    timeoutMs,
    prices,
  } = choiceOf(defaults.mediaModels.music ?? defaults.musicGenerationModel);
  const replyModel = choiceOf(defaults.model).primary;
  return {
    primary,
    fallbacks,
    timeoutMs,
    prices,
    autoFallback: defaults.mediaGenerationAutoProviderFallback,
    defaultProvider: replyModel && splitModelReference(replyModel, catalog).provider,
    comfy: normaliseComfy(file, catalog, readFile),
  };
}

function normaliseComfy(file: ConfigFile, catalog: Catalog, readFile: ReadFile | undefined): Comfy | undefined {
  const { enabled, config } = file.plugins.entries.comfy;
  const provider = normaliseProviders(file, catalog).comfy;
  const { mode, baseUrl = provider?.baseUrl, headers, music } = config;
  if (!enabled || !music) return undefined;
  return {
    ...music,
    mode,
    baseUrl:
      baseUrl ?? ((mode === "cloud" && musicVendorOf("comfy/workflow", catalog)?.baseUrl) || "http://127.0.0.1:8188"),
    headers: { ...provider?.headers, ...headerTemplates(headers) },
    workflow: music.workflow ?? readWorkflow(music.workflowPath, readFile),
    promptNodeId: music.promptNodeId.toString(),
    outputNodeId: music.outputNodeId?.toString(),
    seedNodeId: music.seedNodeId?.toString(),
    inputImageNodeId: music.inputImageNodeId?.toString(),
    lyricsNodeId: music.lyricsNodeId?.toString(),
    durationNodeIds: music.durationNodeId === undefined ? undefined : [music.durationNodeId].flat().map(String),
  };
}

function readWorkflow(path: string | undefined, readFile: ReadFile | undefined): Comfy["workflow"] {
  if (!path) throw new ConfigError([`${comfyPath} needs a workflow or a workflowPath.`]);
  if (!readFile) throw new ConfigError([`${comfyPath}.workflowPath works only in a config file. Use workflow.`]);
  const subject = `The file at ${comfyPath}.workflowPath`;
  const { data: workflow } = Comfy.shape.workflow.safeParse(parseJson5(readFile(path), subject));
  if (!workflow) throw new ConfigError([`${subject} holds no workflow. Save it with ComfyUI's Export (API).`]);
  return workflow;
}
