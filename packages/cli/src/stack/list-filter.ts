import type { StackFlags } from "./find.ts";

/** The flags that `messages list` and `tasks list` share. */
export interface ListFlags extends StackFlags {
  session?: string;
  tenant?: string;
  since?: string;
  until?: string;
  limit?: number;
  cursor?: string;
}

type Filter = Omit<ListFlags, "session" | keyof StackFlags> & { sessionKey?: string };

export function filterOf({ session, tenant, since, until, limit, cursor }: ListFlags): Filter {
  return { sessionKey: session, tenant, since, until, limit, cursor };
}
