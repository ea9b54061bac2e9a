import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import type { Config } from "@mediabus/core/config";
import type { TrackStore } from "@mediabus/core/music/ports";
import { type ImageSource, imageUrlRules } from "@mediabus/core/music/reference-images";
import { checkInputs, describeFile } from "../inputs.ts";
import { createScratch } from "../scratch.ts";
import { trackFolder, writeNewFile } from "../track-folder.ts";

/** A downloaded image stays on disk until `downloads` is disposed. */
export function localImageSource(config: Config, env: NodeJS.ProcessEnv, downloads: AsyncDisposableStack): ImageSource {
  const fromPath: ImageSource["fromPath"] = async (input) => {
    const [path = input] = await checkInputs([input]);
    return { uri: pathToFileURL(path).href, ...(await describeFile(path)) };
  };
  return {
    fromPath,
    async fromUrl(url) {
      if (url.startsWith("file:")) return fromPath(url);
      const { download } = await import("../download/download.ts");
      const directory = downloads.use(await createScratch(env)).path;
      return fromPath((await download(url, { ...imageUrlRules(config), directory, env })).path);
    },
  };
}

/** Throws a `Failure` for a folder that cannot take a track, before one has been paid for. */
export async function localTrackStore(directory: string): Promise<TrackStore> {
  const folder = await trackFolder(directory);
  return {
    async save(_folder, filename, { bytes, contentType, durationSeconds }) {
      const path = await writeNewFile(folder, filename, bytes);
      const uri = pathToFileURL(path).href;
      return { uri, filename: basename(path), contentType, bytes: bytes.length, durationSeconds };
    },
    // A run that dies takes its task with it, so there is never a track to adopt.
    find: async () => [],
  };
}
