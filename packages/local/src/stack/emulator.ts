import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const region = "us-east-1";
export const credentials = { accessKeyId: "test", secretAccessKey: "test" };

const host = "127.0.0.1";
const startTimeoutMs = 60_000;

/**
 * Reads the emulator's process group, then waits for its input to close, which also happens when we are killed.
 * SIGTERM comes first so that handlers can end the programs that they started.
 */
const janitorScript = `read -r group; read -r _
kill -TERM "-$group"; sleep 0.2; kill -KILL "-$group"; rm -rf "$0"`;

export interface EmulatorOptions {
  pythonPath: string;
  /** Handlers inherit all of it, and run on the first `node` in its PATH. */
  env: NodeJS.ProcessEnv;
  /** A free port by default. */
  port?: number;
}

export interface Emulator {
  endpoint: string;
  /** Holds every temporary file of the emulator and its handlers, and is deleted with them. */
  directory: string;
  /** What every handler inherits. */
  environment: NodeJS.ProcessEnv;
  /** The emulator's process group, which its handlers share. */
  pid: number;
  /** Ends every process and deletes all data. The same happens by itself when this process ends, however it ends. */
  stop(): Promise<void>;
}

/** Starts an empty MiniStack on loopback. It cannot outlive this process. */
export async function startEmulator({ pythonPath, env, port: wantedPort = 0 }: EmulatorOptions): Promise<Emulator> {
  const port = await freePort(wantedPort);
  const endpoint = `http://${host}:${port}`;
  const directory = mkdtempSync(join(tmpdir(), "mediabus-stack-"));
  const janitor = spawn("/bin/sh", ["-c", janitorScript, directory], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const cleanedUp = once(janitor, "exit");
  const stop = async (): Promise<void> => {
    janitor.stdin.end();
    await cleanedUp;
  };

  const logPath = join(directory, "emulator.log");
  const log = openSync(logPath, "w");
  const environment = { ...env, ...emulatorSettings(port, directory) };
  const server = spawn(pythonPath, ["-I", "-m", "ministack"], {
    cwd: directory,
    detached: true,
    env: environment,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  if (server.pid) janitor.stdin.write(`${server.pid}\n`);

  try {
    await once(server, "spawn");
    await untilHealthy(endpoint, server);
    return { endpoint, directory, environment, pid: Number(server.pid), stop };
  } catch (error) {
    const output = readFileSync(logPath, "utf8");
    await stop();
    const cause = (error as Error).message;
    throw new Error(`The AWS emulator did not start (${cause}). Check it with \`mediabus doctor\`.\n${output}`.trim());
  }
}

function emulatorSettings(port: number, directory: string): NodeJS.ProcessEnv {
  return {
    // It runs uploaded code for anyone who asks, and by default listens on every interface.
    BIND_HOST: host,
    IOT_MTLS_ENABLED: "0",
    SFTP_ENABLED: "0",
    MINISTACK_HOST: host,
    GATEWAY_PORT: String(port),
    LAMBDA_EXECUTOR: "local",
    LOG_LEVEL: "WARNING",
    TMPDIR: directory,
    // Given a Docker daemon, it would remove the containers of the user's other MiniStacks.
    DOCKER_HOST: `unix://${join(directory, "no-docker.sock")}`,
    AWS_ENDPOINT_URL: `http://${host}:${port}`,
    AWS_REGION: region,
    AWS_DEFAULT_REGION: region,
    AWS_ACCESS_KEY_ID: credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: "true",
    // Handlers keep the user's HOME, but must not pick up the AWS profile in it.
    AWS_CONFIG_FILE: "/dev/null",
    AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
  };
}

async function freePort(wanted: number): Promise<number> {
  const probe = createServer().listen(wanted, host);
  await once(probe, "listening").catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Cannot listen on port ${wanted} (${code}). Stop what is using it, or choose another port.`);
  });
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function untilHealthy(endpoint: string, server: ChildProcess): Promise<void> {
  const signal = AbortSignal.timeout(startTimeoutMs);
  while (server.exitCode === null && server.signalCode === null) {
    const answer = await fetch(`${endpoint}/_ministack/health`, { signal }).catch(() => undefined);
    if (answer?.ok) return;
    if (signal.aborted) throw new Error(`no answer in ${startTimeoutMs / 1000} s`);
    await sleep(25);
  }
  throw new Error(`it ended with ${server.signalCode ?? `exit code ${server.exitCode}`}`);
}
