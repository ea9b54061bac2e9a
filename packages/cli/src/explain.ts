import { ConfigError } from "@mediabus/core/config/config-error";
import { CommanderError } from "commander";

export interface Problem {
  reason: string;
  message: string;
  /** 2 for wrong usage or config, and 1 for a job that could not be done. */
  exitCode: 1 | 2;
}

/** Errors of AWS and of the system say what happened; this adds what to do. Tested against their name, code and message. */
const remedies: [pattern: RegExp, reason: string, advice: string][] = [
  [/Region is missing/, "auth", "Set AWS_REGION to the region of the stage."],
  [
    /CredentialsProviderError|ExpiredToken|InvalidClientTokenId|UnrecognizedClient|InvalidAccessKeyId/,
    "auth",
    "Sign in to AWS (aws sso login), or set AWS_PROFILE.",
  ],
  [/AccessDenied/, "auth", "Use a role with the permissions that docs/cli.md lists."],
  [
    /ECONNREFUSED|ECONNRESET|ENOTFOUND|EAI_AGAIN|ETIMEDOUT/,
    "unavailable",
    "Check the network, or that `mediabus local` is still running, and try again.",
  ],
  [/EACCES|EPERM|EROFS|ENOSPC|ENOTDIR|EEXIST/, "unavailable", "Check that path, its permissions and its free space."],
];

export function explain(error: unknown): Problem {
  // Cleaning up failed as well, but the first error is the cause.
  if (error instanceof SuppressedError) return explain(error.suppressed);
  if (error instanceof CommanderError) {
    const what = error.code === "commander.help" ? "a command is missing" : error.message.replace(/^error: /, "");
    return { reason: "usage", message: `${what}\nAdd --help to see how the command is used.`, exitCode: 2 };
  }
  if (error instanceof ConfigError) return { reason: "config", message: error.message, exitCode: 2 };
  const { name, message, code, reason } = error as Error & { code?: string; reason?: unknown };
  if (name === "AbortError") return { reason: "interrupted", message: "Interrupted.", exitCode: 1 };
  // A `Failure` or a `MediabusError`, whose message is already meant for users.
  if (typeof reason === "string") return { reason, message, exitCode: reason === "badRequest" ? 2 : 1 };

  const [, known = "crashed", advice = "If the cause is unclear, run `mediabus doctor`."] =
    remedies.find(([pattern]) => pattern.test(`${name} ${code} ${message}`)) ?? [];
  return { reason: known, message: `${message || code}\n${advice}`, exitCode: 1 };
}
