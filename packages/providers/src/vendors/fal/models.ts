import type { Order } from "@mediabus/core/music/ports";
import type { ModeCapabilities } from "@mediabus/core/music-capabilities";

/** Each of fal's models has an input of its own. */
interface FalModel {
  capabilities: ModeCapabilities;
  inputOf(order: Order): object;
}

const promptOnly: ModeCapabilities = {
  maxTracks: 1,
  supportsLyrics: false,
  supportsInstrumental: false,
  supportsDuration: false,
  supportsFormat: false,
  supportedFormats: [],
};
const timedWav = { ...promptOnly, supportsDuration: true, supportsFormat: true, supportedFormats: ["wav"] };
const aceStep = { ...timedWav, supportsInstrumental: true, minDurationSeconds: 5, maxDurationSeconds: 240 };

export const defaultModel = "fal-ai/minimax-music/v2.6";

export const models = new Map<string, FalModel>(
  Object.entries<FalModel>({
    [defaultModel]: {
      capabilities: {
        ...promptOnly,
        supportsLyrics: true,
        supportsInstrumental: true,
        supportsFormat: true,
        supportedFormats: ["mp3"],
        maxPromptChars: 2000,
        maxLyricsChars: 3500,
      },
      // It wants exactly one of the last three.
      inputOf: ({ prompt, lyrics, instrumental }) => ({
        prompt,
        audio_setting: { format: "mp3", sample_rate: 44_100, bitrate: 256_000 },
        lyrics,
        is_instrumental: instrumental || undefined,
        lyrics_optimizer: (!lyrics && !instrumental) || undefined,
      }),
    },
    "fal-ai/ace-step": {
      capabilities: { ...aceStep, supportsLyrics: true },
      // With no lyrics, it sings none.
      inputOf: ({ prompt, lyrics, durationSeconds }) => ({ tags: prompt, lyrics, duration: durationSeconds }),
    },
    "fal-ai/ace-step/prompt-to-audio": {
      capabilities: aceStep,
      inputOf: ({ prompt, instrumental, durationSeconds }) => ({ prompt, instrumental, duration: durationSeconds }),
    },
    "fal-ai/stable-audio-25/text-to-audio": {
      capabilities: { ...timedWav, maxDurationSeconds: 190 },
      inputOf: ({ prompt, durationSeconds }) => ({ prompt, seconds_total: durationSeconds }),
    },
  }),
);

/** A model that we do not know is sent the prompt alone. */
export function modelNamed(id: string): FalModel {
  return models.get(id) ?? { capabilities: promptOnly, inputOf: ({ prompt }) => ({ prompt }) };
}
