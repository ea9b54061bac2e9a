// Telegram posts each message here. Its file goes to mediabus, and reply.ts hears what came of it.
import { createHash, timingSafeEqual } from "node:crypto";
import { connect } from "mediabus";
import { download, say, TelegramRefusal } from "./telegram.js";

type TelegramFile = { file_id: string };
interface Message extends Partial<Record<"voice" | "audio" | "video" | "video_note" | "document", TelegramFile>> {
  message_id: number;
  chat: { id: number };
  /** Its sizes, the largest last. */
  photo?: TelegramFile[];
}
interface UrlRequest {
  headers: Record<string, string | undefined>;
  body: string;
}

// The function is linked to the component, so there is nothing to name.
const mediabus = await connect();

export async function handler({ headers, body }: UrlRequest): Promise<{ statusCode: number }> {
  if (!isSecret(headers["x-telegram-bot-api-secret-token"])) return { statusCode: 401 };
  const { message } = JSON.parse(body) as { message?: Message };
  if (message) await take(message);
  return { statusCode: 200 };
}

async function take({ chat, message_id, voice, audio, video, video_note, document, photo }: Message): Promise<void> {
  const chatId = String(chat.id);
  const file = voice ?? audio ?? video ?? video_note ?? document ?? photo?.at(-1);
  if (!file) return say(chatId, "Send me a voice note, a photo, a video or a document.");
  try {
    await mediabus.upload(await download(file.file_id), {
      channel: "telegram",
      sessionKey: `telegram:${chatId}`,
      metadata: { chat: chatId },
      // Telegram posts an update again until it is answered.
      idempotencyKey: `telegram:${chatId}:${message_id}`,
    });
  } catch (error) {
    if (!(error instanceof TelegramRefusal)) throw error;
    await say(chatId, `Telegram would not give me that file. ${error.message}`);
  }
}

function isSecret(given = ""): boolean {
  const hashOf = (text = ""): Buffer => createHash("sha256").update(text).digest();
  return given !== "" && timingSafeEqual(hashOf(given), hashOf(process.env.WEBHOOK_SECRET));
}
