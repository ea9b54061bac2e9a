import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type KeyCalls, keyCalls } from "@mediabus/client/key-calls";
import { operatorOf } from "@mediabus/client/operate";
import type { AccessKey } from "@mediabus/core/api/access-keys";
import { Failure } from "@mediabus/core/failure";
import { runCall } from "@mediabus/core/operations/answer";
import { keyOperations } from "@mediabus/core/operations/keys";
import { openKeys } from "@mediabus/runtime/runner/keys";
import { defaultDataFolder } from "../flags.ts";
import type { Invocation } from "../invocation.ts";
import { connectStack, type StackFlags } from "../stack/find.ts";
import { findLocalStack } from "../stack/local-record.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { dim, fields, table, type View } from "../terminal/view.ts";

type KeyFlags = StackFlags & { data?: string };

export async function createKey(flags: KeyFlags & { tenant: string }, { terminal }: Invocation): Promise<void> {
  const { id, tenant, key } = await (await keysAt(flags, terminal, { mayBeNew: true })).createKey({
    tenant: flags.tenant,
  });
  const view = [...fields({ Id: id, Tenant: tenant, Key: key }), "", "Store the key now: it is not shown again."];
  terminal.print({ id, tenant, key }, view);
}

export async function listKeys(flags: KeyFlags, { terminal }: Invocation): Promise<void> {
  const list = await (await keysAt(flags, terminal)).listKeys();
  terminal.print(list, list.keys.length > 0 ? keysView(list.keys) : ["There are no keys."]);
}

export async function revokeKey(id: string, flags: KeyFlags, { terminal }: Invocation): Promise<void> {
  const revoked = await (await keysAt(flags, terminal)).revokeKey(id);
  terminal.print(revoked, keysView([revoked]));
}

/** With no flag: the local stack's if one is running, and otherwise those of `serve` in its default folder. */
async function keysAt(flags: KeyFlags, terminal: Terminal, { mayBeNew = false } = {}): Promise<KeyCalls> {
  if (flags.stage || flags.url) return connectStack(flags);
  if (!flags.data && (await findLocalStack())) {
    terminal.note("These are the local stack's keys. For those of `serve`, add --data FOLDER.");
    return connectStack(flags);
  }
  const folder = resolve(flags.data ?? defaultDataFolder);
  if (!mayBeNew && !existsSync(folder)) {
    throw new Failure("notFound", `There is no folder ${folder}. Give the --data of \`serve\`, or a --stage.`);
  }
  return keyCalls(
    operatorOf(async (call) => {
      using keys = openKeys(folder);
      return await runCall(call, keyOperations(keys, Date.now));
    }),
  );
}

function keysView(keys: AccessKey[]): View {
  const rows = keys.map(({ id, tenant, createdAt, revokedAt = "" }) => [id, tenant, createdAt, revokedAt]);
  return table([["ID", "TENANT", "CREATED", "REVOKED"].map(dim), ...rows]);
}
