import { document } from "./document/index.ts";
import type { ListedEngine } from "./engine.ts";
import { picture } from "./picture/index.ts";
import { speech } from "./speech/index.ts";

export const engines: readonly ListedEngine[] = [speech, picture, document];
