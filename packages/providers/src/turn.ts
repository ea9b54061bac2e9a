import type { Keys } from "@mediabus/core/keys";
import type { Tools } from "@mediabus/core/tools";
import type { Workspace } from "@mediabus/media/workspace";
import type { Http } from "./http/client.ts";
import type { Subject } from "./subject.ts";

/** What lasts as long as the engine. */
export interface Resources {
  tools: Tools;
  /** Called only for an entry that needs a key. */
  keys: () => Promise<Keys>;
  env: NodeJS.ProcessEnv;
  http: Http;
}

/** One entry's turn at a file. The workspace's signal is the entry's deadline. */
export interface Turn extends Resources {
  subject: Subject;
  workspace: Required<Workspace>;
}
