import { MediabusError } from "@mediabus/client/error";
import { httpTransport } from "@mediabus/client/http/transport";
import { clientOver, type Mediabus } from "@mediabus/client/mediabus";
import * as z from "zod";
import type { HostFile } from "./host.ts";

const Settings = z.object({
  url: z.url({ protocol: /^https?$/ }).default("http://127.0.0.1:8780"),
  apiKey: z.string().trim().regex(/^\w*$/).optional(),
});

/** A client for one piece of work, which `signal` ends. Not by `connect`, which would bundle the AWS SDK. */
export async function connectUntil(signal: AbortSignal, settings: unknown): Promise<Mediabus> {
  const { data } = Settings.safeParse(settings ?? {});
  if (data) return clientOver(await httpTransport({ url: data.url, key: data.apiKey }, signal));
  const advice = "Set `url` to the server's address, and `apiKey` to a key if it needs one.";
  throw new MediabusError("badConfig", `plugins.entries.mediabus.config is not usable. ${advice}`);
}

export function fileOf({ buffer, fileName = "" }: HostFile): File {
  return new File([buffer], fileName);
}

/** OpenClaw's status line shows a message up to its first colon, so the reason comes first. */
export function throwReasonFirst(error: unknown): never {
  throw error instanceof MediabusError ? new Error(`${error.reason}: ${error.message}`) : error;
}
