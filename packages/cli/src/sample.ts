import { packagePath } from "@mediabus/toolchain/package-path";

export const samplePath = packagePath("packages/cli/sample/voice-note.ogg");
