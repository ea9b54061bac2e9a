import type { EngineSettings } from "@mediabus/core/catalog";
import type { Tools } from "@mediabus/core/tools";
import type { SpeechTools } from "./engine-process.ts";
import type { WhisperSize } from "./setup/model.ts";

interface Models {
  /** Reads whatever no other model is there for. Beside Parakeet, it also settles doubts. */
  whisper: WhisperSize;
  hasParakeet?: true;
  /** Tells the language of each stretch, which the first does otherwise. */
  detector?: WhisperSize;
  /** Reads the languages that Parakeet lacks. It is fetched on first need. */
  larger?: WhisperSize;
  /** Set where its best Whisper is `turbo`, which cannot translate. It is fetched on first need. */
  translator?: WhisperSize;
}

const choices: Record<string, Models> = {
  auto: { whisper: "base", hasParakeet: true, detector: "tiny", larger: "turbo", translator: "small" },
  compact: { whisper: "base", hasParakeet: true, detector: "tiny", larger: "small" },
  parakeet: { whisper: "base", hasParakeet: true, detector: "tiny" },
  tiny: { whisper: "tiny" },
  base: { whisper: "base", detector: "tiny" },
  small: { whisper: "small", detector: "tiny" },
  turbo: { whisper: "turbo", detector: "tiny", translator: "small" },
};

/** The default first. */
export const modelNames = Object.keys(choices) as [string, ...string[]];

/** What a `localModel` stands for. */
export function modelsFor({ model = modelNames[0] }: EngineSettings): Models {
  const models = choices[String(model)];
  if (!models) throw new Error(`The speech model must be one of ${modelNames.join(", ")}.`);
  return models;
}

export function toolsFor(settings: EngineSettings, tools: Tools): SpeechTools {
  const { hasParakeet, detector, larger } = modelsFor(settings);
  const { speechEnginePath = "", whisperModelPath = "", parakeetModelPath, detectorModelPath, largerModelPath } = tools;
  return {
    speechEnginePath,
    whisperModelPath,
    ...(hasParakeet && { parakeetModelPath }),
    ...(detector && { detectorModelPath }),
    ...(larger && { largerModelPath }),
  };
}
