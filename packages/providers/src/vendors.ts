import type { ListedVendor } from "./vendor.ts";
import { amazonBedrock } from "./vendors/amazon-bedrock/index.ts";
import { anthropic } from "./vendors/anthropic/index.ts";
import { comfy } from "./vendors/comfy/index.ts";
import { deepgram } from "./vendors/deepgram/index.ts";
import { elevenlabs } from "./vendors/elevenlabs/index.ts";
import { fal } from "./vendors/fal/index.ts";
import { google } from "./vendors/google/index.ts";
import { groq } from "./vendors/groq/index.ts";
import { minimax, minimaxPortal } from "./vendors/minimax/index.ts";
import { mistral } from "./vendors/mistral/index.ts";
import { openai } from "./vendors/openai/index.ts";
import { openrouter } from "./vendors/openrouter/index.ts";

/** In the order of auto-detection. */
export const vendors: readonly ListedVendor[] = [
  openai,
  anthropic,
  groq,
  deepgram,
  google,
  minimax,
  minimaxPortal,
  mistral,
  elevenlabs,
  amazonBedrock,
  comfy,
  fal,
  openrouter,
];
