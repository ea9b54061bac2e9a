// A warm caption, from the file to the sentence, against llama.cpp's command with the same model and prompt.
import { join } from "node:path";
import { threads } from "@mediabus/engines/native/threads";
import { decode } from "@mediabus/engines/ocr/decode";
import { captionOf } from "@mediabus/engines/picture/caption";
import { ensureTools } from "@mediabus/runtime/tools";
import { createCondaEnvironment } from "@mediabus/toolchain/conda";
import { installOnce } from "@mediabus/toolchain/install-once";
import { run } from "@mediabus/toolchain/run";
import { generate, localFile, scratchWorkspace } from "../support/fixtures.ts";
import { sharedPath } from "../support/shared.ts";
import { writeGgufs } from "./picture/gguf.ts";
import { printTable, timed } from "./report.ts";

const progress = console.error;
const tools = await ensureTools({ needs: ["ffmpeg", "picture"], progress });
const rival = await installOnce(
  {
    name: "llama.cpp-9222-smolvlm",
    title: "llama.cpp and its copy of SmolVLM",
    async install({ directory, scratch }) {
      await createCondaEnvironment({ prefix: directory, scratch, packages: ["llama.cpp=9222=cpu*"], progress });
      await writeGgufs(directory);
    },
  },
  progress,
);
const rivalOptions = [
  ...["-m", join(rival, "language.gguf"), "--mmproj", join(rival, "vision.gguf"), "--chat-template", "smolvlm"],
  ...[
    "-t",
    String(threads()),
    "-n",
    "32",
    "--temp",
    "0",
    "--no-warmup",
    "-p",
    "Describe this image in one short sentence.",
  ],
];

await using scratch = await scratchWorkspace();
const workspace = { ...scratch, tools };
const rows = [];
for (const name of ["iphonex-h264.mov", "multi-image.heic"]) {
  const path = await generate("photo.jpg", ["-i", sharedPath("media/formats", name), "-frames:v", "1"]);
  const captions: string[] = [];
  const ours = async () => captionOf((await decode(await localFile(path), workspace)).pixels, workspace);
  await ours();
  const ourMs = await timed(async () => captions.push(await ours()));
  const theirMs = await timed(async () =>
    captions.push(await run(join(rival, "bin/llama-mtmd-cli"), [...rivalOptions, "--image", path])),
  );
  const seconds = [ourMs, theirMs].map((ms) => (ms / 1000).toFixed(2));
  rows.push([name, ...seconds, `${(theirMs / ourMs).toFixed(1)}x`, ...captions.map((caption) => caption.trim())]);
}
printTable(["Picture from", "Ours, s", "llama-mtmd-cli, s", "Speed", "Our caption", "Its caption"], rows);
