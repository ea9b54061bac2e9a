import type { Provider } from "../adapter.ts";
import { openAiChat } from "../protocols/openai-chat.ts";
import { openAiTranscription } from "../protocols/openai-transcription.ts";

export const provider: Provider = { image: openAiChat(), audio: openAiTranscription() };
