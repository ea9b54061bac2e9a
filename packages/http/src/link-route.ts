import { Failure } from "@mediabus/core/failure";
import { linkSeconds } from "@mediabus/core/http/backend";
import { DownloadLink } from "@mediabus/core/http/shapes";
import { ownMessage } from "@mediabus/core/operations/messages";
import * as z from "zod";
import { jsonOf } from "./body.ts";
import { absolute, type Exchange, json, type Route } from "./route.ts";

/** A week is the longest that S3 honours a signature. */
export const expiresInSeconds = z.int().min(1).max(604_800).default(linkSeconds);

const LinkOrder = z.strictObject({
  uri: z.string().max(2048).describe("Of a result, subtitles or a track."),
  expiresInSeconds,
});

const contentTypes: Record<string, string> = { json: "application/json", srt: "text/plain", vtt: "text/vtt" };

export const linkRoute: Route = {
  name: "createLink",
  method: "POST",
  path: "/v1/links",
  scope: "read",
  summary: "Get a link to download what a result or a task names by its URI",
  takes: json(LinkOrder),
  gives: { 200: json(DownloadLink) },
  async handle(exchange) {
    const { uri, expiresInSeconds } = await jsonOf(exchange.http.req.raw, LinkOrder);
    const link = await exchange.backend.links.download({ uri }, await ownFile(exchange, uri), expiresInSeconds);
    return exchange.http.json({ url: absolute(exchange, link) } satisfies DownloadLink);
  },
};

async function ownFile({ backend, tenant }: Exchange, uri: string): Promise<{ filename: string; contentType: string }> {
  const root = backend.results.uriOf("");
  const [, folder, id = "", filename = ""] =
    (uri.startsWith(root) && /^(results|tracks)\/(\w{32})\/(.+)$/s.exec(uri.slice(root.length))) || [];
  if (folder === "tracks") {
    const { details } = await backend.operations.get_task({ taskId: id }, { tenant });
    const track = details.tracks.find((one) => one.uri === uri);
    if (track) return track;
  }
  const contentType = contentTypes[/^[\w-]+\.(json|srt|vtt)$/.exec(filename)?.[1] ?? ""];
  if (folder !== "results" || !contentType) {
    throw new Failure("badRequest", "This is not the URI of one of this server's tracks, subtitles or results.");
  }
  await ownMessage(id, { tenant }, backend);
  return { filename, contentType };
}
