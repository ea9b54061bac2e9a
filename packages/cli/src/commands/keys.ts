import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type KeyCalls, keyCalls } from "@mediabus/client/key-calls";
import { operatorOf } from "@mediabus/client/operate";
import { type AccessKey, KeyOrder } from "@mediabus/core/api/access-keys";
import { Failure } from "@mediabus/core/failure";
import { runCall } from "@mediabus/core/operations/answer";
import { keyOperations } from "@mediabus/core/operations/keys";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import { diskOf } from "@mediabus/runtime/runner/disk";
import { openKeys } from "@mediabus/runtime/runner/keys";
import { defaultDataFolder } from "../flags.ts";
import type { Invocation } from "../invocation.ts";
import { connectStack, type StackFlags } from "../stack/find.ts";
import { findLocalStack } from "../stack/local-record.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { dim, fields, table, type View } from "../terminal/view.ts";

type KeyFlags = StackFlags & { data?: string };

interface NewKeyFlags extends KeyFlags {
  tenant: string;
  scope?: string[];
  expires?: string;
}

export async function createKey(flags: NewKeyFlags, { terminal }: Invocation): Promise<void> {
  const order = parseOrFail(KeyOrder, { tenant: flags.tenant, scopes: flags.scope, expires: flags.expires });
  const { id, tenant, scopes, expires, key } = await (await keysAt(flags, terminal, { mayBeNew: true })).createKey(
    order,
  );
  const shown = fields({ Id: id, Tenant: tenant, Scopes: scopes?.join(", "), Expires: expires, Key: key });
  terminal.print({ id, tenant, scopes, expires, key }, [...shown, "", "Store the key now: it is not shown again."]);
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
  async function run(call: unknown): Promise<unknown> {
    using keys = openKeys(folder);
    return await runCall(call, keyOperations(keys, Date.now));
  }
  return keyCalls(operatorOf((call) => (existsSync(folder) ? diskOf(folder).withReserve(() => run(call)) : run(call))));
}

function keysView(keys: AccessKey[]): View {
  const rows = keys.map(({ id, tenant, scopes, createdAt, expires = "", revokedAt = "" }) => [
    id,
    tenant,
    scopes?.join(",") ?? "all",
    createdAt,
    expires,
    revokedAt,
  ]);
  return table([["ID", "TENANT", "SCOPES", "CREATED", "EXPIRES", "REVOKED"].map(dim), ...rows]);
}
