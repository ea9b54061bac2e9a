import { isActive } from "@mediabus/core/message/message-row";
import { ownMessage } from "@mediabus/core/operations/messages";
import { errorResponse } from "../errors.ts";
import type { Exchange } from "../route.ts";
import { waitForEnd } from "../waiting.ts";
import { readingOf, transcriptOf } from "./transcript.ts";

export const eventStream = { "content-type": "text/event-stream; charset=utf-8" };

const asEvents = (events: object[]): string => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

/** A sentence each. Joined, they are the text exactly. */
export function deltasOf(text: string): object[] {
  return text
    .split(/(?<=[.!?。！？])(?=\s)/u)
    .flatMap((delta) => (delta ? { type: "transcript.text.delta", delta } : []));
}

/** The last pieces, and the end. `more` goes beside the whole text. */
export function closingEvents(pieces: object[], text: string, more?: object): string {
  return `${asEvents([...pieces, { type: "transcript.text.done", text, ...more }])}data: [DONE]\n\n`;
}

/** Nothing if the message ends before it has any text to send, and so can still have its status and headers. */
export async function streamAsRead(exchange: Exchange, messageId: string): Promise<Response | undefined> {
  const first = await textBeyond("", exchange, messageId);
  if (!first) return undefined;
  const body = ReadableStream.from(eventsFrom(first, exchange, messageId)).pipeThrough(new TextEncoderStream());
  return exchange.http.body(body, 200, eventStream);
}

async function* eventsFrom(first: string, exchange: Exchange, messageId: string): AsyncGenerator<string> {
  let sent = "";
  try {
    for (let text: string | undefined = first; text; text = await textBeyond(sent, exchange, messageId)) {
      yield asEvents(deltasOf(text.slice(sent.length)));
      sent = text;
    }
    const attachment = await readingOf(exchange, messageId);
    const { text } = transcriptOf(attachment);
    const { model, partial, warnings } = attachment;
    yield closingEvents(deltasOf(text.slice(sent.length)), text, { model, partial, warnings });
  } catch (error) {
    // OpenAI's clients throw an event that has an `error`.
    yield `data: ${await errorResponse(error, exchange.http, exchange.backend.telemetry).text()}\n\n`;
  }
}

/** Waits for a running message to have more text than this. Nothing once it has ended. */
async function textBeyond(sent: string, exchange: Exchange, id: string): Promise<string | undefined> {
  const { machine } = exchange.backend;
  if (!machine) return undefined;
  async function read(): Promise<{ isRunning: boolean; more?: string }> {
    const row = await ownMessage(id, exchange, exchange.backend);
    const text = row.state === "running" ? await machine?.transcriptSoFar(row) : undefined;
    return { isRunning: isActive(row), more: text !== sent && text?.startsWith(sent) ? text : undefined };
  }
  return (await waitForEnd(exchange, Infinity, { id, read, isActive: ({ isRunning, more }) => isRunning && !more }))
    .more;
}
