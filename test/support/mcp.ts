import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { cliPath, type Place } from "./cli.ts";

/** The official client, talking to the real command over standard input and output. */
export async function connectMcp(args: string[], { cwd, env }: Place, listRoots?: () => string[]) {
  const client = new Client({ name: "test", version: "1.0.0" }, { capabilities: { roots: listRoots && {} } });
  if (listRoots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: listRoots().map((uri) => ({ uri })) }));
  const environment = { ...process.env, MEDIABUS_STACKS_DIR: join(cwd, ".stacks"), ...env };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cliPath, ...args], cwd, env: environment }),
  );
  return {
    client,
    async call(name: string, input: object) {
      const { content, structuredContent, isError } = await client.callTool({ name, arguments: input });
      return { text: content[0].text, details: structuredContent, isError };
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
