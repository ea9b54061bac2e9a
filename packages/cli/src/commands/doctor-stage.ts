import { MediabusError } from "@mediabus/client/index";
import { ConfigError } from "@mediabus/core/config/config-error";
import { loadConfigFile } from "@mediabus/runtime/config-file";
import { checkAccount } from "../checkup/account.ts";
import { type Check, failure } from "../checkup/check.ts";
import { checkDeployment } from "../checkup/deployment.ts";
import { checkDocker } from "../checkup/docker.ts";
import { limitsOf, openStage, sstCommandFor } from "../checkup/stage.ts";
import type { Invocation } from "../invocation.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { reportChecks } from "../views/checks.ts";

interface Flags {
  stage: string;
  timeout?: number;
}

export async function doctorStage(flags: Flags, { terminal, configPath }: Invocation): Promise<void> {
  terminal.note("Checking this machine and the account");
  const [config, docker, account] = await Promise.all([checkConfig(configPath), checkDocker(), checkAccount()]);
  const isSignedIn = account[0]?.outcome === "ok";
  const stack = isSignedIn ? await checkStack(flags, terminal) : [];
  const deployed = stack[0]?.outcome === "ok";
  const machine = [config, ...docker];
  const checks = deployed
    ? // The stack itself shows that its memory is allowed, and it runs without this machine.
      [...machine.map(asWarning), ...account.filter(({ step }) => step !== "lambda memory"), ...stack]
    : [...machine, ...account, ...stack];

  const works = stack.every(({ outcome }) => outcome === "ok") ? "The stack works." : "No step failed.";
  const verdict = deployed ? works : `Deploy it with: ${sstCommandFor(flags.stage, "deploy")}`;
  reportChecks(checks, { stage: flags.stage, deployed }, verdict, terminal);
}

async function checkStack({ stage: name, timeout }: Flags, terminal: Terminal): Promise<Check[]> {
  const step = "stack";
  const stage = await openStage(name, limitsOf({ timeout })).catch((error: Error) => error);
  if (stage instanceof MediabusError && stage.reason === "notFound") {
    const fix =
      "If it should be there, check the name, AWS_REGION and AWS_PROFILE. A component in your own app is named APP/STAGE/NAME.";
    return [{ step, outcome: "skipped", found: `Nothing is deployed as ${name}.`, fix }];
  }
  if (stage instanceof Error) return [{ step, ...failure(stage) }];
  terminal.note("Sending a voice note, a picture and a document through");
  return [{ step, outcome: "ok", found: `${name} is deployed.` }, ...(await checkDeployment(stage))];
}

async function checkConfig(configPath: string | undefined): Promise<Check> {
  const step = "config";
  try {
    const { path, warnings } = await loadConfigFile(configPath);
    const found = [path ?? "There is no file here, so every setting has its default.", ...warnings].join("\n");
    return { step, outcome: warnings.length > 0 ? "warning" : "ok", found };
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { step, outcome: "failed", found: error.message, fix: "Correct it, or a deployment stops there." };
  }
}

function asWarning(check: Check): Check {
  return check.outcome === "failed" ? { ...check, outcome: "warning" } : check;
}
