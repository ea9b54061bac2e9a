import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { allows, describeCall } from "./aws-calls.ts";
import grantsByFunction from "./grants.generated.json" with { type: "json" };

/** The environment that turns the recording on. */
export const recorderEnv = {
  // The warning is about the emulator's own use of url.parse.
  NODE_OPTIONS: `--disable-warning=DEP0169 --require ${JSON.stringify(join(import.meta.dirname, "recorder.cjs"))}`,
};

export const fullName = (name) => `mediabus-local-${name}`;
const functionNames = Object.keys(grantsByFunction).map((name) => name.replace(fullName(""), ""));

/** Shorter values, such as "test", would be found in any log. */
const shortestPlantedKey = 8;

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** What recorder.cjs has written so far about the handlers of one stack. */
export function recordingIn(directory) {
  function linesOf(name, extension) {
    const path = join(directory, `${fullName(name)}.${extension}`);
    return existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  }

  return {
    /** Every AWS call, in order: `{ function, service, action, permissions, status, requestBytes, responseBytes, at }`. */
    calls: () =>
      functionNames
        .flatMap((name) => linesOf(name, "calls").map((line) => describeCall(name, JSON.parse(line))))
        .sort((a, b) => a.at - b.at),
    /** One function's output as it was written, or everyone's with its name before each line. */
    logs: (only?: string) =>
      (only
        ? linesOf(only, "log")
        : functionNames.flatMap((name) => linesOf(name, "log").map((line) => `${name}: ${line}`))
      ).join("\n"),
    /** The command line of each program that a function has started. */
    programs: (name): string[][] => linesOf(name, "programs").map((line) => JSON.parse(line)),
    /** The ids of a function's live processes. */
    processes: (name) => linesOf(name, "pids").map(Number).filter(isRunning),
  };
}

/** What the emulator lets pass and AWS or a reviewer would not: calls beyond a role, and keys in the logs. */
export function violationsIn(recording, plan) {
  const denied = recording
    .calls()
    .flatMap((call) =>
      call.permissions
        .filter((permission) => !allows(grantsOf(call.function, plan), permission))
        .map(({ action, resource }) => `The role of ${call.function} does not allow ${action} on ${resource}.`),
    );
  const logs = recording.logs();
  const leaked = plan.parameters
    .filter(({ Type, Value }) => Type === "SecureString" && Value.length >= shortestPlantedKey && logs.includes(Value))
    .map(({ Name }) => `The key ${Name} appears in a handler's log.`);
  return [...new Set([...denied, ...leaked])];
}

/** The generated grants are those of a stack with no keys. Each key that is set adds its own. */
function grantsOf(name, plan) {
  const { environment } = plan.functions.find((planned) => planned.name === fullName(name));
  const readable = ["api", "http"].includes(name) ? [] : environment.MEDIABUS_KEY_NAMES.split(",");
  const prefix = `arn:aws:ssm:us-east-1:000000000000:parameter${environment.MEDIABUS_KEY_PREFIX}`;
  return { ...grantsByFunction[fullName(name)], "ssm:GetParameters": readable.map((key) => prefix + key) };
}
