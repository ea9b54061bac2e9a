// Set TELEGRAM_URL for a Bot API server of your own.
const { TELEGRAM_TOKEN: token, TELEGRAM_URL: origin = "https://api.telegram.org" } = process.env;

/** Telegram's own answer that it will not do this, which a second try would not change. */
export class TelegramRefusal extends Error {}

export async function call<Result>(method: string, fields: Record<string, string | File>): Promise<Result> {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const response = await fetch(`${origin}/bot${token}/${method}`, { method: "POST", body });
  const { result, description } = (await response.json()) as { result: Result; description?: string };
  if (response.status === 400) throw new TelegramRefusal(description);
  if (!response.ok) throw new Error(`Telegram answered ${method} with ${response.status}: ${description}`);
  return result;
}

export async function download(fileId: string): Promise<Blob> {
  const { file_path } = await call<{ file_path: string }>("getFile", { file_id: fileId });
  const response = await fetch(`${origin}/file/bot${token}/${file_path}`);
  if (!response.ok) throw new Error(`Telegram answered a download with ${response.status}.`);
  return response.blob();
}

const longestMessage = 4096;

/** A text that is too long for a message goes whole, as a file. */
export async function say(chatId: string, text: string): Promise<void> {
  if (text.length <= longestMessage) await call("sendMessage", { chat_id: chatId, text });
  else await call("sendDocument", { chat_id: chatId, document: new File([text], "text.txt") });
}
