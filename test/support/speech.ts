import { join } from "node:path";
import { toolVariable } from "@mediabus/core/tools";

const names = ["speechEnginePath", "whisperModelPath", "parakeetModelPath", "detectorModelPath", "largerModelPath"];

/** The default config's engine and models, as the system tests' set-up left them. */
export const speechTools = () => Object.fromEntries(names.map((name) => [name, process.env[toolVariable(name)] ?? ""]));

/** ffmpeg's arguments for one of the spoken fixtures. */
export const spoken = (name: string) => ["-i", join(import.meta.dirname, `../fixtures/speech/${name}.ogg`)];
