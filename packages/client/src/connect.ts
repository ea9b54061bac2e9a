import type { AwsOptions } from "./aws/coordinates.ts";
import { httpTransport, type UrlOptions } from "./http/transport.ts";
import { clientOver, type Mediabus } from "./mediabus.ts";

export type ConnectOptions = UrlOptions | AwsOptions;

/**
 * Finds a server by its URL, or a stack on AWS by its link, stage or coordinates. Keep the result: it reuses
 * connections, and needs no closing.
 */
export async function connect(options: ConnectOptions = {}): Promise<Mediabus> {
  if ("url" in options) return clientOver(await httpTransport(options));
  // A program that has a URL never loads the AWS SDK.
  const { awsTransport } = await import("./aws/transport.ts");
  return clientOver(await awsTransport(options));
}
