import { join } from "node:path";
import { parakeetRepository } from "@mediabus/engines/speech/setup/parakeet-model";
import { createCondaEnvironment } from "@mediabus/toolchain/conda";
import { saveModelFile } from "@mediabus/toolchain/hub";
import { installOnce } from "@mediabus/toolchain/install-once";
import { run } from "@mediabus/toolchain/run";

const version = "1.32.0";
const packages = [`onnxruntime==${version}`, "onnx==1.24.0", "transformers==5.27.1", "librosa==1.0.1"];
const files = {
  ...parakeetRepository.files,
  "config.json": "e747b85e1bdfd300c8b8ac63bac8dd5221f8fe9bc275b48d06c735fcd6971b6e",
  "processor_config.json": "8346a93a3b987fa1dec57a78f045cd0817d21786589a5a096b41a57a446fd1d7",
};
const script = join(import.meta.dirname, "onnx-runtime.py");
const progress = console.error;

async function install({ directory, scratch }: { directory: string; scratch: string }) {
  const python = join(directory, "bin/python");
  const original = join(scratch, "original");
  // PyPI's PyTorch would bring gigabytes of CUDA.
  await createCondaEnvironment({
    prefix: directory,
    scratch,
    packages: ["python=3.12", "pip", "pytorch-cpu=2.13"],
    progress,
  });
  await run(python, ["-I", "-m", "pip", "install", ...packages]);
  for (const file of Object.keys(files))
    await saveModelFile<string>({ ...parakeetRepository, files }, file, original, progress);
  await run(python, ["-I", script, "export", original, scratch, join(directory, "model")]);
}

export async function ensureOnnxRuntime() {
  const recipe = { name: `parakeet-onnxruntime-${version}`, title: "Parakeet on ONNX Runtime", install };
  const folder = await installOnce(recipe, progress);
  return { python: join(folder, "bin/python"), serve: ["-I", script, "serve", join(folder, "model")] };
}
