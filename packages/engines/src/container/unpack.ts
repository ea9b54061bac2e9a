import { appendFileSync, writeFileSync } from "node:fs";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import type { LocalFile } from "@mediabus/core/files";
import { asFilename } from "@mediabus/core/intake/filename";
import type { Contents, InnerFile } from "@mediabus/core/job/reader";
import { unreadLoss } from "@mediabus/core/result/why-unread";
import { verdictOf } from "@mediabus/core/verdict";
import { classify } from "@mediabus/media/classify";
import { containerTypes } from "@mediabus/media/document/types";
import { fileSource } from "@mediabus/media/file-source";
import type { EngineContext } from "@mediabus/media/media-file";
import { scratchPath } from "@mediabus/media/workspace";
import { documentOf } from "../document/parsed-document.ts";
import { runParser } from "../document/run-parser.ts";
import { maxLevels, type Room, tooDeep, tooMuch, wholeRoom } from "./limits.ts";

/** Unpacks a document's files into the workspace, and theirs, under names of our own. The parser's process opens them. */
export function unpack(entry: EngineEntry, context: EngineContext): Promise<Contents> {
  const room = wholeRoom();

  async function contentsOf(container: LocalFile, prefix: string, level: number): Promise<Contents> {
    const inContainer = { ...context, source: { ...context.source, file: container } };
    if (level > maxLevels) {
      const { verdict, files } = await receiveFiles({ files: 0, bytes: 0 }, entry, inContainer);
      return { files, verdict: verdict?.reason === "tooLarge" ? verdictOf(tooDeep()) : verdict };
    }
    const { files: own, ...opening } = await receiveFiles(room, entry, inContainer);
    const files: InnerFile[] = [];
    for (const { filename: name, file: saved, verdict } of own) {
      const filename = asFilename(prefix + name) ?? "";
      const file = saved && { ...saved, ...(await classify(await fileSource(saved.path))) };
      if (file && containerTypes.includes(file.contentType)) {
        const { files: inner, ...inside } = await contentsOf(file, `${filename}/`, level + 1);
        files.push({ filename, file, inside }, ...inner);
      } else files.push({ filename, file, verdict });
    }
    return { files, ...opening };
  }

  const { file } = context.source;
  return containerTypes.includes(file.contentType) ? contentsOf(file, "", 1) : Promise.resolve({ files: [] });
}

/** One level of files, which use up `room`. The parser checks that they fit, but it is not trusted with our disk. */
async function receiveFiles(room: Room, entry: EngineEntry, context: EngineContext): Promise<Contents> {
  const files: InnerFile[] = [];
  let open: LocalFile | undefined;
  const file = (): LocalFile => (open ??= emptyFile(context));
  const { reports } = await runParser({ task: "files", room: { ...room } }, entry, context, (more, bytes) => {
    for (const report of more.filter((report) => report.type === "file")) {
      if (--room.files < 0) throw tooMuch("files");
      const filename = asFilename(report.name) ?? `file ${files.length + 1}`;
      files.push(report.fault ? { filename, verdict: verdictOf(report.fault) } : { filename, file: file() });
      open = undefined;
    }
    if (bytes.length === 0) return;
    room.bytes -= bytes.length;
    if (room.bytes < 0) throw tooMuch("bytes");
    // Waiting for the disk here makes the parser wait too, so nothing piles up in memory.
    appendFileSync(file().path, bytes);
    file().bytes += bytes.length;
  });
  const { losses, failure } = documentOf(reports);
  if (!failure) return { files, losses };
  if (files.length === 0) return { files, verdict: verdictOf(failure) };
  return { files, losses: [...losses, unreadLoss("unreadFile", "Any further files inside it", failure)] };
}

function emptyFile({ workspace }: EngineContext): LocalFile {
  const path = scratchPath(workspace, "unpacked");
  writeFileSync(path, "");
  return { path, contentType: "", bytes: 0 };
}
