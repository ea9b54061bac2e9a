import type { ApiAnswer } from "@mediabus/core/api/envelope";
import type { MediaUnderstood } from "@mediabus/core/events/message-events";
import { isActive } from "@mediabus/core/events/music-task";
import { Failure } from "@mediabus/core/failure";
import { MessageOptions } from "@mediabus/core/message/options";
import { MusicGenerated } from "@mediabus/core/music/answers";
import { MusicGenerateArguments } from "@mediabus/core/music/arguments";
import { type MusicCall, parseCall } from "@mediabus/core/music/call";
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
import { TracksUnderWay } from "../mcp/tracks-under-way.ts";
import { understoodAnswer } from "../mcp/understood.ts";
import { callMusicTool, cancelSessionTask, madeNoTrack, type ToolFlags, usesStack } from "../music-tool.ts";
import { clientsRoots, confine, namedRoots, type Roots, workingRoots } from "../roots.ts";

const UnderstandArguments = z.strictObject({
  paths: z.array(z.string()).min(1).max(100).describe("Paths under the roots, or http(s) URLs: one message."),
  caption: z.string().optional().describe("The text that came with the files."),
  options: MessageOptions.optional().describe(
    "Settings for these files: a language, a question as image.prompt, or a range as document.pages.",
  ),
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

type MusicAnswer = ApiAnswer<object> & { isError?: boolean };

interface ToolAnswer {
  text: string;
  structured: object;
  isError?: boolean;
}

interface ToolSetting {
  flags: ToolFlags;
  invocation: Invocation;
  /** Unset when the work is done elsewhere. */
  runner?: LocalRunner;
  roots(): Promise<Roots>;
  /** Unset with a session, whose task is kept elsewhere. */
  tracks?: TracksUnderWay;
}

export async function mcp(flags: ServerFlags, invocation: Invocation): Promise<void> {
  // A mistake in the config stops the server here, where a person sees it.
  const config = usesStack(flags) ? undefined : await loadConfig(invocation);
  const runner = config && (await (await import("./understand.ts")).runnerHere(config, invocation.terminal));
  const server = new McpServer({ name: "mediabus", version: flags.version });
  const named = flags.root && (await namedRoots(flags.root));
  const tracks = flags.session ? undefined : new TracksUnderWay();
  const setting = { flags, invocation, runner, tracks, roots: async () => named ?? unnamedRoots(server) };
  const timing = flags.session
    ? "It starts a background task and answers at once; ask again with action=status, which saves the track to a file."
    : "It saves the track to a file. If that takes over 45 s, it says so: then ask again with action=status.";

  server.registerTool(
    "understand_media",
    {
      description:
        "Turn voice notes, recordings, photos, videos and documents into text. Says what is missing, and why.",
      inputSchema: UnderstandArguments,
      // It may upload the files, and spend money at a vendor.
      annotations: { readOnlyHint: false, destructiveHint: false },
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
    (call, request) => answer(request, generateMusic(call, setting, request.signal).then(musicAnswer)),
  );
  const { session } = flags;
  // Elsewhere, a call with no session gives us no task to name until it has ended.
  if (session || runner) {
    server.registerTool(
      "music_cancel",
      {
        description: "Cancel the active music task.",
        inputSchema: CancelArguments,
        annotations: { idempotentHint: true },
      },
      ({ taskId }, request) => {
        const nothing = { text: "No track is being made, so nothing was cancelled.", details: {} };
        const cancelled = session ? cancelSessionTask(taskId, { ...flags, session }) : tracks?.cancel(request.signal);
        return answer(
          request,
          Promise.resolve(cancelled ?? nothing).then(({ text, details }) => musicAnswer({ text, details })),
        );
      },
    );
  }
  // A track that is under way is still saved before the process ends.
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
  setting: ToolSetting,
  signal: AbortSignal,
): Promise<MusicAnswer> {
  const { tracks } = setting;
  const call = parseCall(written);
  if (tracks && call.action === "generate") return tracks.start(call, (stop) => callTool(call, setting, stop), signal);
  return (call.action === "status" && tracks?.status(signal)) || callTool(call, setting, signal);
}

async function callTool(
  call: MusicCall,
  { flags, invocation, roots }: ToolSetting,
  signal: AbortSignal,
): Promise<MusicAnswer> {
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

/** The text has the saved path and what to do next, and some clients show a model only the structured content. */
function musicAnswer({ text, details, isError }: MusicAnswer): ToolAnswer {
  return { text, structured: { ...details, text }, isError };
}

async function understandMedia(
  { paths: inputs, caption, options }: UnderstandArguments,
  { flags, runner, roots }: ToolSetting,
): Promise<ToolAnswer> {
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
  return understoodAnswer(details);
}

type ToolRequest = RequestHandlerExtra<ServerRequest, ServerNotification>;

async function answer(request: ToolRequest, work: Promise<ToolAnswer>): Promise<CallToolResult> {
  const progressToken = request._meta?.progressToken;
  let progress = 0;
  using _heartbeat = setInterval(() => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress };
    request.sendNotification({ method: "notifications/progress", params }).catch(() => {});
  }, heartbeatMs);
  try {
    const { text, structured, isError = false } = await work;
    return { content: [{ type: "text", text }], structuredContent: { ...structured }, isError };
  } catch (error) {
    const { reason, message } = explain(error);
    return {
      content: [{ type: "text", text: message }],
      structuredContent: { error: { reason, message } },
      isError: true,
    };
  }
}
