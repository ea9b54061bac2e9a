import { constants, copyFile, mkdir, mkdtemp } from "node:fs/promises";
import { join, parse, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { isSpeechCommand } from "@mediabus/core/chain/commands";
import type { CliEntry } from "@mediabus/core/chain/entry";
import type { TemplateName } from "@mediabus/core/chain/templates";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { MessageFacts } from "@mediabus/core/job/reader";
import type { Reading } from "@mediabus/core/reading";
import { namedByContent } from "@mediabus/media/formats";
import type { Prepared } from "@mediabus/media/media-file";
import { runProgram } from "@mediabus/media/run-program";
import type { Accepted } from "@mediabus/media/workspace";
import type { ProviderContext } from "../adapter.ts";
import { promptWith, transcriptionPrompt } from "../answers.ts";
import { asAsked } from "../as-asked.ts";
import { excerpt } from "../http/scrub.ts";
import { answerOf, maxOutputBytes } from "./answer.ts";
import { expandHome, fillTemplates } from "./arguments.ts";
import { dialectOf } from "./dialects.ts";
import { environmentFor, secretsIn } from "./environment.ts";

const stderrChars = 400;

/** What nearly any program reads. */
const everydayFormats: Accepted = {
  types: [
    ...["image/jpeg", "image/png", "video/mp4", "video/quicktime", "video/webm"],
    ...["audio/ogg", "audio/mpeg", "audio/mp4", "audio/wav", "audio/flac"],
  ],
  maxBytes: Number.POSITIVE_INFINITY,
};

export async function readWithCli(entry: CliEntry, facts: MessageFacts, context: ProviderContext): Promise<Reading> {
  const dialect = dialectOf(entry.command);
  const [media, env] = await Promise.all([placeMedia(entry, context), environmentFor(entry.command, dialect, context)]);
  const prompt = dialect.needsInstruction && entry.kind === "audio" ? transcriptionPrompt(entry) : entry.prompt;
  const values = templateValues({ ...entry, prompt: promptWith(prompt, media.layout) }, facts, media);
  const written = entry.args.length > 0 ? entry.args : (dialect.defaultArgs ?? []);
  const filled = written.map((argument) => fillTemplates(expandHome(argument, env), values));
  const args = dialect.complete?.(filled, entry, { env, tools: context.workspace.tools }) ?? filled;
  const { dir, name: stem } = parse(media.path);
  const cwd = dialect.runsBesideMedia ? dir : process.cwd();
  const command = entry.command.includes("/") ? resolve(expandHome(entry.command, env)) : entry.command;

  await mkdir(outputFolderOf(media));
  const result = await runProgram(command, args, { env, cwd, signal: context.workspace.signal, maxOutputBytes });
  const expected = dialect.answerFiles?.(args, stem, env).map((path) => resolve(cwd, path)) ?? [];
  const answer = await orFailure(answerOf({ ...entry, dialect, result, expected, outputBase: outputBaseOf(media) }));
  if (!(answer instanceof Failure))
    return asAsked({ ...answer, isFromGeneralModel: dialect.needsInstruction }, entry, media.losses);

  const secrets = secretsIn(env);
  const complaint = excerpt(stripVTControlCharacters(result.stderr), secrets, -stderrChars);
  throw new Failure(answer.reason, excerpt(answer.message, secrets) + (complaint && ` It said: ${complaint}`));
}

/** The program gets a copy, in a folder of its own and under a name that says what it is, so it can do no harm to either. */
async function placeMedia({ command, kind }: CliEntry, { source, workspace }: ProviderContext): Promise<Prepared> {
  const file =
    kind !== "image" && isSpeechCommand(command)
      ? namedByContent((await source.speech(workspace)).wav)
      : await source.prepare(everydayFormats, workspace);
  const path = join(await mkdtemp(join(workspace.directory, "cli-")), file.filename);
  await copyFile(file.path, path, constants.COPYFILE_FICLONE);
  return { ...file, path };
}

const outputFolderOf = ({ path }: Prepared): string => resolve(path, "../output");
const outputBaseOf = (media: Prepared): string => join(outputFolderOf(media), parse(media.path).name);

function templateValues(
  entry: CliEntry,
  facts: MessageFacts,
  media: Prepared,
): Record<TemplateName, string | number | undefined> {
  const { dir } = parse(media.path);
  return {
    MediaPath: media.path,
    MediaDir: dir,
    MediaUrl: facts.uri,
    MediaType: media.contentType,
    AttachmentPath: media.path,
    AttachmentDir: dir,
    AttachmentUrl: facts.uri,
    AttachmentContentType: media.contentType,
    AttachmentIndex: facts.attachmentIndex,
    OutputDir: outputFolderOf(media),
    OutputBase: outputBaseOf(media),
    Prompt: entry.prompt,
    MaxChars: entry.maxChars,
    Language: entry.language,
    Body: facts.caption,
    SessionKey: facts.sessionKey,
    Channel: facts.channel,
    ChatType: facts.chatType,
  };
}
