import { availableParallelism } from "node:os";
import type { Catalog } from "@mediabus/core/catalog";
import type { Config } from "@mediabus/core/config";
import type { Keys } from "@mediabus/core/keys";
import type { Tools } from "@mediabus/core/tools";
import { credentials, type Emulator, startEmulator } from "./emulator.ts";
import { handlerEnvironment } from "./environment.ts";
import { planFor, shareCores } from "./plan.ts";
import type { Plan } from "./provision.ts";

export interface StackOptions {
  config: Config;
  catalog: Catalog;
  /** Only the keys that the config could use are taken. */
  keys: Keys;
  tools: Tools & { pythonPath: string; nodePath: string };
  /** The user's environment, of which handlers get a small part. */
  env: NodeJS.ProcessEnv;
  /** A free port by default. */
  port?: number;
  /** Of the HTTP API. A free one by default. */
  httpPort?: number;
  /** Given to the emulator and every handler as they are. */
  extraEnv?: NodeJS.ProcessEnv;
  /** May change the plan before anything is created. */
  adjust?: (plan: Plan) => void;
}

/** As the parameter `/mediabus/local/stack` holds them. */
interface Coordinates {
  inboxBucket: string;
  resultsBucket: string;
  busName: string;
  apiFunction: string;
  tasksTable: string;
  messagesTable: string;
  stateMachineArn: string;
  region: string;
  httpUrl: string;
}

export interface LocalStack extends Coordinates, Emulator {
  credentials: typeof credentials;
}

/** As in the worker image. V8 would size it by the machine's memory, and a busy handler would grow by 100 MiB. */
const smallYoungHeap = "--max-semi-space-size=4";

/** Starts an emulator, and creates in it the stack that sst.config.ts declares, as the stage `local`. */
export async function startStack(options: StackOptions): Promise<LocalStack> {
  const { config, catalog, keys, tools, port, httpPort, extraEnv, adjust } = options;
  const NODE_OPTIONS = `${smallYoungHeap} ${extraEnv?.NODE_OPTIONS ?? ""}`.trim();
  const env = { ...handlerEnvironment(options.env, tools, config), ...extraEnv, NODE_OPTIONS };
  // The AWS SDK loads while the emulator boots.
  const [emulator, { clientsFor }, { provision }, { serveFunctionUrl }] = await Promise.all([
    startEmulator({ pythonPath: tools.pythonPath, env, port }),
    import("./clients.ts"),
    import("./provision.ts"),
    import("./function-url.ts"),
  ]);
  await using starting = new AsyncDisposableStack();
  starting.defer(emulator.stop);
  const clients = clientsFor(emulator.endpoint);
  for (const client of Object.values(clients)) starting.defer(() => client.destroy());

  const plan = planFor(emulator.endpoint, config, keys, catalog);
  const http = starting.use(
    await serveFunctionUrl(clients.lambda, String(plan.functionUrls[0]?.FunctionName), httpPort),
  );
  const coordinates = settleCoordinates(plan, http.url);
  shareCores(plan, availableParallelism());
  adjust?.(plan);
  await provision(plan, clients);

  const running = starting.move();
  return { ...coordinates, ...emulator, credentials, stop: () => running.disposeAsync() };
}

/** Puts the address that we listen on in place of the one that AWS would give. */
function settleCoordinates(plan: Plan, httpUrl: string): Coordinates {
  const planned = plan.parameters.find(({ Name }) => Name === "/mediabus/local/stack");
  const coordinates: Coordinates = { ...JSON.parse(String(planned?.Value)), httpUrl };
  plan.parameters = plan.parameters.map((parameter) =>
    parameter === planned ? { ...parameter, Value: JSON.stringify(coordinates) } : parameter,
  );
  return coordinates;
}
