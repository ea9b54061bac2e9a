import type { AccessKey, AccessKeyList, NewAccessKey } from "@mediabus/core/api/access-keys";
import type { InputOf } from "@mediabus/core/operations/table";
import type { Operate } from "./operate.ts";

export interface KeyCalls {
  /** A key to the HTTP API, for one tenant. The stack keeps only its hash, so this is the one time that it is shown. */
  createKey(owner: InputOf<"create_key">): Promise<NewAccessKey>;
  /** Oldest first, with those that are revoked. */
  listKeys(): Promise<AccessKeyList>;
  /** Takes a key's id, or the key itself. The next request with it is refused. */
  revokeKey(id: string): Promise<AccessKey>;
}

export function keyCalls(operate: Operate): KeyCalls {
  return {
    createKey: async (owner) => (await operate("create_key", owner)).details,
    listKeys: async () => (await operate("list_keys", {})).details,
    revokeKey: async (id) => (await operate("revoke_key", { id })).details,
  };
}
