import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as z from "zod";
import type { Check, Finding } from "./check.ts";

const Engine = z.object({ Version: z.string(), Os: z.string(), Arch: z.string() });
const Builder = z.object({
  Name: z.string(),
  Driver: z.string(),
  Nodes: z.array(z.object({ Status: z.string().optional() })).nullish(),
});

const patienceSeconds = 20;

/** Whether this machine can build the worker image. */
export async function checkDocker(): Promise<Check[]> {
  const engine = { step: "docker", ...(await findEngine().catch(noEngine)) };
  return engine.outcome === "failed" ? [engine] : [engine, { step: "image builder", ...(await findBuilder()) }];
}

async function findEngine(): Promise<Finding> {
  const { Version, Os, Arch } = Engine.parse(JSON.parse(await docker("version", "--format", "{{json .Server}}")));
  const found = `Docker ${Version}, on ${Os}/${Arch}.`;
  if (Os !== "linux") return { outcome: "failed", found, fix: "Switch Docker to Linux containers." };
  if (Arch === "amd64") return { outcome: "ok", found };
  const fix =
    "The worker image is for x86-64, and builds slowly under emulation. Allow for that, or deploy from x86-64.";
  return { outcome: "warning", found, fix };
}

function noEngine({ code, killed, stderr }: { code?: unknown; killed?: boolean; stderr?: string }): Finding {
  if (code === "ENOENT") {
    return { outcome: "failed", found: "There is no docker on PATH.", fix: "Install Docker, which builds the image." };
  }
  const found = killed ? `Docker did not answer in ${patienceSeconds} s.` : stderr?.trim() || "Docker has no engine.";
  const fix = /permission denied/i.test(found)
    ? "Add your user to the group docker, and sign in again."
    : "Start Docker, or point DOCKER_HOST at an engine that is running.";
  return { outcome: "failed", found, fix };
}

/** The deployment passes over Docker's built-in builder. If it finds no other, it starts one with buildx. */
async function findBuilder(): Promise<Finding> {
  const builders = await listBuilders().catch(() => undefined);
  const running = builders?.find(
    ({ Driver, Nodes }) => Driver !== "docker" && Nodes?.some(({ Status }) => Status === "running"),
  );
  if (running) return { outcome: "ok", found: `${running.Name} is running.` };
  if (builders) return { outcome: "ok", found: "None is running, so a deployment will start one." };
  const found = "Builders cannot be listed without buildx 0.13 or later.";
  const fix =
    "Install it. Without buildx a new builder has only 30 s to download and boot, which a first try can miss.";
  return { outcome: "warning", found, fix };
}

async function listBuilders(): Promise<z.infer<typeof Builder>[]> {
  const lines = (await docker("buildx", "ls", "--format", "json")).split("\n").filter(Boolean);
  return lines.map((line) => Builder.parse(JSON.parse(line)));
}

async function docker(...args: string[]): Promise<string> {
  return (await promisify(execFile)("docker", args, { timeout: patienceSeconds * 1000 })).stdout;
}
