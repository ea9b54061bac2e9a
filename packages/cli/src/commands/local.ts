import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "@mediabus/core/failure";
import { startStack } from "@mediabus/local/stack/start";
import { catalog } from "@mediabus/runtime/catalog";
import { trapInterrupts } from "../interrupt.ts";
import { type Invocation, loadConfig } from "../invocation.ts";
import { installTools, toolsForKinds } from "../needed-tools.ts";
import { addressOf, isRunning, type LocalAddress, recordLocalStack } from "../stack/local-record.ts";
import { fields, type View } from "../terminal/view.ts";

export async function local(ports: { port?: number; httpPort?: number }, invocation: Invocation): Promise<void> {
  const { terminal } = invocation;
  const config = await loadConfig(invocation);
  const tools = await installTools([...toolsForKinds(config), "emulator"], config, terminal);

  const interrupted = trapInterrupts();
  terminal.note("Starting the local stack");
  await using running = new AsyncDisposableStack();
  const { port, httpPort } = ports;
  const stack = await startStack({ config, catalog, tools, keys: process.env, env: process.env, port, httpPort });
  running.defer(() => stack.stop());
  interrupted.throwIfAborted();

  const address = addressOf(stack);
  running.use(await recordLocalStack(address));
  terminal.print(address, addressView(address));
  while (!interrupted.aborted) {
    if (!isRunning(stack.pid))
      throw new Failure("crashed", "The emulator has died, perhaps for want of memory. Start it again.");
    // Ctrl-C is how this command is meant to end.
    await sleep(1000, undefined, { signal: interrupted }).catch(() => terminal.note("Stopping the local stack"));
  }
}

function addressView(address: LocalAddress): View {
  return [
    ...fields({
      Endpoint: address.endpoint,
      Region: address.region,
      Inbox: address.inboxBucket,
      Results: address.resultsBucket,
      Bus: address.busName,
      "API function": address.apiFunction,
      "HTTP API": address.httpUrl,
    }),
    "",
    "Ready. In another terminal, try `mediabus send FILE --wait` or `mediabus watch`.",
    "The HTTP API needs a key, which `mediabus keys create` makes.",
    "Ctrl-C stops the stack, which keeps nothing.",
  ];
}
