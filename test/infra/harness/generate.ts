import { writeFileSync } from "node:fs";
import { generatedFiles, localDeployment } from "./generated-files.ts";
import { deployUnderMocks } from "./graph.ts";

for (const { path, text } of generatedFiles(await deployUnderMocks(localDeployment))) writeFileSync(path, text);
