import { unescape as percentDecode } from "node:querystring";

/** The header for the user and password in a URL. */
export function basicAuth({ username, password }: URL): { authorization?: string } {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString("base64")}` };
}
