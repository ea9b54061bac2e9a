import type { Entry } from "@mediabus/core/chain/entry";
import { resolveChain } from "@mediabus/core/chain/resolve";
import { Failure } from "@mediabus/core/failure";
import { quoteName } from "@mediabus/core/parsing/nearest-name";
import { receiveForm } from "../form.ts";
import { pathOf, type SentFile } from "../inbox-keys.ts";
import type { Exchange } from "../route.ts";
import { Sending } from "../sending.ts";
import { audioOptionsOf, parseTranscriptionForm, referenceTo, type TranscriptionForm, timesFor } from "./request.ts";

/** Room for four samples of 10 s as a recorder saves them, in base64. */
const maxTextBytes = 16 * 1024 * 1024;

export async function usableEntries({ backend }: Exchange): Promise<Entry[]> {
  const chain = resolveChain(backend.config, "audio", await backend.environment());
  return chain.filter((entry) => entry.type === "cli" || !entry.unusable);
}

export async function acceptRecording(
  exchange: Exchange,
  translates?: true,
): Promise<{ messageId: string; form: TranscriptionForm }> {
  await using sending = new Sending(exchange);
  const { fields, files } = await receiveForm(exchange, sending, 1, maxTextBytes);
  const form = parseTranscriptionForm(fields);
  const [sent] = files;
  if (!sent) throw new Failure("badRequest", 'The form has no "file". With curl, add -F file=@note.oga.');
  await requireSound(sent, "The file", exchange);
  const attachments = [{ path: pathOf(sent), filename: sent.filename }];
  for (const [index, name] of form.response_format === "diarized_json" ? form.known_speaker_names.entries() : []) {
    const [, base64 = ""] = form.known_speaker_references[index]?.split(",") ?? [];
    const sample = await sending.storeFile(name, [Buffer.from(base64, "base64")]);
    await requireSound(sample, `The sample of ${quoteName(name)}`, exchange);
    attachments.push({ path: pathOf(sample), filename: name });
  }
  const named = (await usableEntries(exchange)).find(({ label }) => label === form.model);
  const { messageId } = await sending.send({
    context: { metadata: {} },
    attachments,
    options: { audio: audioOptionsOf(form) },
    speechOnly: { model: named && referenceTo(named), times: timesFor(form), translates },
  });
  return { messageId, form };
}

async function requireSound({ key, versionId }: SentFile, subject: string, { backend }: Exchange): Promise<void> {
  const file = await backend.inbox.open(key, versionId);
  if (!file?.bytes) throw new Failure("tooSmall", `${subject} is empty.`);
  const { kind, contentType } = await backend.classify(file);
  if (kind === "audio" || kind === "video") return;
  const advice = kind ? "POST /v1/messages reads pictures and documents." : "Send a recording or a video.";
  throw new Failure("unsupported", `${subject} holds no sound: its content is ${contentType}. ${advice}`);
}
