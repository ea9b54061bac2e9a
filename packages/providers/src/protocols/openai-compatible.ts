import type { Adapters } from "../adapter.ts";
import { openAiChat } from "./openai-chat.ts";
import { openAiTranscription } from "./openai-transcription.ts";

/** For a vendor or a server of one's own that copies OpenAI's API, and adds nothing to it. */
export const openAiCompatible: Adapters = { image: openAiChat(), audio: openAiTranscription() };
