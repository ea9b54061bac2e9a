import { writeFileSync } from "node:fs";
import { generatedFiles } from "./generated-files.ts";
import { deployUnderMocks } from "./graph.ts";

for (const { path, text } of generatedFiles(await deployUnderMocks({ stage: "local" }))) writeFileSync(path, text);
