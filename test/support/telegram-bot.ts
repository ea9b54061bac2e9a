import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { englishNote } from "./cli.ts";
import { invokeBundle } from "./invoke-bundle.ts";
import { startTestStack } from "./stack.ts";
import { startVendorServer } from "./vendor-server.ts";

const longText = `${"All work and no play. ".repeat(300)}The end.`;
const files = { note: readFileSync(englishNote), letter: longText, junk: "\x01\x02\x03" };

/** Runs both handlers of examples/telegram-bot, as its graph has them bundled and set up, but on the local stack. */
export async function expectBotToAnswer(graph, { TelegramToken, WebhookSecret }) {
  const said = [];
  await using telegram = await startVendorServer(async ({ path, form }) => {
    const [, isFile, token, name] = /^(\/file)?\/bot([^/]+)\/(.+)/.exec(path);
    if (token !== TelegramToken) return { status: 401, json: { ok: false } };
    if (isFile) return { body: files[name] };
    const { chat_id, file_id, text, document } = Object.fromEntries(await form());
    if (name !== "getFile") said.push([name, chat_id, text ?? (await document.text())]);
    else if (!files[file_id]) return { status: 400, json: { ok: false, description: "Bad Request: file is too big" } };
    return { json: { ok: true, result: { file_path: file_id } } };
  });
  await using stack = await startTestStack();

  function invoke(name, event) {
    const { variables } = graph.get(`${name}Function`).environment.secret;
    const link = Object.keys(JSON.parse(variables.SST_RESOURCE_Media)).map((key) => [key, stack[key]]);
    const aws = Object.entries(process.env).filter(([variable]) => variable.startsWith("AWS_"));
    const env = { ...variables, ...Object.fromEntries(aws), AWS_ENDPOINT_URL: stack.endpoint };
    const local = { TELEGRAM_URL: telegram.url, SST_RESOURCE_Media: JSON.stringify(Object.fromEntries(link)) };
    return invokeBundle(graph.builds[name].bundle, event, { ...env, ...local });
  }
  const post = (message_id, content, secret = WebhookSecret) =>
    invoke("Webhook", {
      headers: { "x-telegram-bot-api-secret-token": secret },
      body: JSON.stringify({ message: { message_id, chat: { id: message_id }, ...content } }),
    });

  expect(await post(1, { voice: { file_id: "note" } }, "wrong")).toEqual({ statusCode: 401 });
  expect(telegram.requests).toEqual([]);

  const sent = [
    { voice: { file_id: "note" } },
    ...["letter", "junk", "huge"].map((file_id) => ({ document: { file_id } })),
  ];
  const answers = await Promise.all(sent.map((content, index) => post(index + 1, content)));
  expect(answers).toEqual(Array(4).fill({ statusCode: 200 }));
  for (const _ of Object.keys(files)) await invoke("MediaOnReplyHandler", await stack.nextEvent("Media Understood"));

  expect(said.sort((a, b) => a[1] - b[1])).toEqual([
    ["sendMessage", "1", expect.stringMatching(/^The weather.*market\.$/i)],
    ["sendDocument", "2", longText],
    ["sendMessage", "3", expect.stringContaining("no picture, sound, video or document")],
    ["sendMessage", "4", "Telegram would not give me that file. Bad Request: file is too big"],
  ]);
}
