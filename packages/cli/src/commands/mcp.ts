import type { ApiAnswer } from "@mediabus/core/api/envelope";
import type { AttachmentResult, MediaUnderstood } from "@mediabus/core/events/message-events";
import { isActive } from "@mediabus/core/events/music-task";
import { Failure } from "@mediabus/core/failure";
import { MessageOptions } from "@mediabus/core/message/options";
import { MusicGenerated } from "@mediabus/core/music/answers";
import { MusicGenerateArguments } from "@mediabus/core/music/arguments";
import { parseCall } from "@mediabus/core/music/call";
import { polledText } from "@mediabus/core/music/texts";
import type { LocalRunner } from "@mediabus/runtime/here/understand";
import { checkInputs } from "@mediabus/runtime/inputs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult, ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { explain } from "../explain.ts";
import { type Invocation, loadConfig, messageFields } from "../invocation.ts";
import { callMusicTool, cancelSessionTask, madeNoTrack, type ToolFlags, usesStack } from "../music-tool.ts";
import { clientsRoots, confine, namedRoots, type Roots, workingRoots } from "../roots.ts";
import { adviceOn, fileNameOf } from "../views/attachment.ts";

const UnderstandArguments = z.strictObject({
  paths: z.array(z.string()).min(1).max(100).describe("Paths under the roots, or http(s) URLs: one message."),
  caption: z.string().optional().describe("The text that came with the files."),
  options: MessageOptions.optional().describe("Settings for these files: a language, or a question as image.prompt."),
});
type UnderstandArguments = z.infer<typeof UnderstandArguments>;

const CancelArguments = z.strictObject({
  taskId: z.string().optional().describe("As music_generate gave it. The default is this session's active task."),
});

/** Shows the real parameters but lets anything by, since the SDK would refuse the loose forms that `parseCall` reads. */
const WrittenMusicArguments = z
  .looseObject({})
  .meta({ ...z.toJSONSchema(MusicGenerateArguments, { io: "input", target: "draft-7" }) });

/** Clients may give up on a call that is silent for a minute, and a track takes longer. */
const heartbeatMs = 10_000;

type ServerFlags = ToolFlags & { root?: string[]; version: string };

interface ToolSetting {
  flags: ToolFlags;
  invocation: Invocation;
  /** Unset when the work is done elsewhere. */
  runner?: LocalRunner;
  roots(): Promise<Roots>;
}

export async function mcp(flags: ServerFlags, invocation: Invocation): Promise<void> {
  // A mistake in the config stops the server here, where a person sees it.
  const config = usesStack(flags) ? undefined : await loadConfig(invocation);
  const runner = config && (await (await import("./understand.ts")).runnerHere(config, invocation.terminal));
  const server = new McpServer({ name: "mediabus", version: flags.version });
  const named = flags.root && (await namedRoots(flags.root));
  const setting = { flags, invocation, runner, roots: async () => named ?? unnamedRoots(server) };
  const timing = flags.session
    ? "It starts a background task and answers at once; ask again with action=status, which saves the track to a file."
    : "It waits for the track, which can take a few minutes, and saves it to a file.";

  server.registerTool(
    "understand_media",
    {
      description:
        "Turn voice notes, recordings, photos, videos and documents into text. Says what is missing, and why.",
      inputSchema: UnderstandArguments,
      annotations: { readOnlyHint: true },
    },
    (call, request) => answer(request, understandMedia(call, setting)),
  );
  server.registerTool(
    "music_generate",
    {
      description: `Make music from a prompt, with optional lyrics and reference images. ${timing}`,
      inputSchema: WrittenMusicArguments,
      annotations: { destructiveHint: false },
    },
    (call, request) => answer(request, generateMusic(call, setting, request.signal)),
  );
  const { session } = flags;
  // With no session no task outlasts its call.
  if (session) {
    server.registerTool(
      "music_cancel",
      {
        description: "Cancel this session's active music task, so that another can start.",
        inputSchema: CancelArguments,
        annotations: { idempotentHint: true },
      },
      ({ taskId }, request) => answer(request, cancelSessionTask(taskId, { ...flags, session })),
    );
  }
  // Closing aborts the calls in flight, whose answers nobody would read.
  process.stdin.once("end", () => server.close());
  await server.connect(new StdioServerTransport());
}

/** Asked for at each call, since a client's roots change with what its user has open. */
async function unnamedRoots({ server }: McpServer): Promise<Roots> {
  const { roots = [] } = server.getClientCapabilities()?.roots ? await server.listRoots() : {};
  return roots.length > 0 ? clientsRoots(roots.map(({ uri }) => uri)) : workingRoots(process.cwd());
}

async function generateMusic(
  written: Record<string, unknown>,
  { flags, invocation, roots }: ToolSetting,
  signal: AbortSignal,
): Promise<ApiAnswer<object> & { isError: boolean }> {
  const call = parseCall(written);
  const allowed = await roots();
  const images = await Promise.all(call.images.map((image) => confine(image, allowed)));
  // An MCP client cannot read the stack's bucket, and no event reaches it.
  const output = flags.output ?? allowed[0];
  if (!output && call.action === "generate") {
    throw new Failure("badRequest", "There is nowhere to save a track. Ask the user for --output or --root.");
  }
  const made = await callMusicTool({ ...call, images }, { ...flags, output }, invocation, signal);
  const { data: task } = MusicGenerated.safeParse(made.details);
  const text = task && isActive(task) ? polledText(task) : made.text;
  return { ...made, text, isError: madeNoTrack(call.action, made) };
}

async function understandMedia(
  { paths: inputs, caption, options }: UnderstandArguments,
  { flags, runner, roots }: ToolSetting,
): Promise<ApiAnswer<MediaUnderstood>> {
  const allowed = await roots();
  const paths = await checkInputs(await Promise.all(inputs.map((input) => confine(input, allowed))));
  const fields = messageFields({ ...flags, caption, options });
  let details: MediaUnderstood;
  if (!runner) {
    const mediabus = await (await import("../stack/find.ts")).connectStack(flags);
    details = await mediabus.waitForResult((await mediabus.send({ ...fields, attachments: paths })).messageId);
  } else {
    details = await runner.understand({ ...fields, paths });
  }
  const notes = details.attachments.flatMap(notesOn).join("\n");
  return { text: [details.body, notes].filter(Boolean).join("\n\n"), details };
}

/** The body is silent about a file that the config keeps out, but this agent asked for it by name. */
function notesOn(attachment: AttachmentResult): string[] {
  const isKeptOut = attachment.reason === "disabled" || attachment.reason === "scope";
  const notes = isKeptOut ? [`It was not read. ${attachment.message}`] : adviceOn(attachment);
  return notes.map((note) => `Note on ${fileNameOf(attachment)}: ${note}`);
}

type ToolRequest = RequestHandlerExtra<ServerRequest, ServerNotification>;

async function answer(
  request: ToolRequest,
  work: Promise<ApiAnswer<object> & { isError?: boolean }>,
): Promise<CallToolResult> {
  const progressToken = request._meta?.progressToken;
  let progress = 0;
  using _heartbeat = setInterval(() => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress };
    request.sendNotification({ method: "notifications/progress", params }).catch(() => {});
  }, heartbeatMs);
  try {
    const { text, details, isError = false } = await work;
    return { content: [{ type: "text", text }], structuredContent: { ...details }, isError };
  } catch (error) {
    const { reason, message } = explain(error);
    return {
      content: [{ type: "text", text: message }],
      structuredContent: { error: { reason, message } },
      isError: true,
    };
  }
}
