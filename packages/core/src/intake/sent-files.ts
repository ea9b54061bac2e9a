import { tenantKeyOf } from "../tenant.ts";

/** How a file came over HTTP. `uploads` are those that a caller may name later. */
export const sendingWays = ["forms", "uploads"] as const;
export type SendingWay = (typeof sendingWays)[number];

/** Where the inbox keeps such files. They are known to be the tenant's, even if no message names them. */
export function sentFilesFolder(way: SendingWay, tenant: string): string {
  return `attachments/http/${way}/${tenantKeyOf(tenant)}/`;
}

/** The tenant's key, from such a file's key or URI. */
export function ownerOfSentFile(path: string): string | undefined {
  return /attachments\/http\/\w+\/(\w+)\//.exec(path)?.[1];
}

export function isNamedUpload(key: string): boolean {
  return key.startsWith("attachments/http/uploads/");
}
