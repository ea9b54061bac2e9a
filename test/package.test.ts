import { hash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { stripTypeScriptTypes } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { packagePath } from "@mediabus/toolchain/package-path";
import { run } from "@mediabus/toolchain/run";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { runApp } from "./infra/harness/graph.ts";
import { expectCompleteContext } from "./infra/harness/image-context.ts";
import { ensurePlatform } from "./infra/harness/platform.ts";
import { englishNote, examplesIn } from "./support/cli.ts";
import { startServe } from "./support/serve.ts";
import { expectBotToAnswer } from "./support/telegram-bot.ts";
import { usersFolder } from "./support/users-folder.ts";

/** The Node that ran `npm test`, before the launcher brought its own. In CI that is Node 20. */
const usersNode = process.env.npm_node_execpath ?? process.execPath;
const otherFolders = `${process.env.PATH}`.split(delimiter).filter((folder) => !folder.includes("node_modules"));
const env = {
  // What `npm test` tells its scripts would point the user's npm back at this project.
  ...Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^(npm_|MEDIABUS_.*_PATH$)/.test(name))
      .map((name) => [name, undefined]),
  ),
  PATH: [dirname(usersNode), ...otherFolders].join(delimiter),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
};

const typedUse = `
import { connect, type MediaUnderstood, parseEvent } from "mediabus";

export async function bodyOf(path: string): Promise<string> {
  const bus = await connect({ stage: "production" });
  const { messageId } = await bus.upload(path);
  const result: MediaUnderstood = await bus.waitForResult(messageId);
  // @ts-expect-error Were the types lost, this would pass.
  result.body satisfies number;
  return result.body;
}
export const typeOf = (event: unknown): string => parseEvent(event).type;`;

const componentSlips = `
import { Mediabus } from "mediabus/sst";

// @ts-expect-error A size has a space in it.
const media = new Mediabus("Media", { maxMemory: "512MB" });
// @ts-expect-error There is no such event.
media.subscribe("Reply", "src/reply.handler", { types: ["Media Misunderstood"] });
// @ts-expect-error This reaches the AWS provider's own types.
new Mediabus("Logs", { transform: { logGroup: { retentionInDays: "7" } } });
// @ts-expect-error And this the image builder's.
new Mediabus("Image", { transform: { image: { push: "yes" } } });
new Mediabus("Private", { vpc: new sst.aws.Vpc("Vpc") });`;

async function tarball(folder: string) {
  // The global setup has built dist/, and other tests are running it. The install from git runs `prepare`.
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], { cwd: packagePath() });
  return join(folder, `${readdirSync(folder)[0]}`);
}

/** A repository that holds the working tree, so that uncommitted changes are tested too. */
async function gitUrl(cwd: string) {
  const listing = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: packagePath(),
  });
  for (const file of listing.split("\0").filter((file) => file && existsSync(packagePath(file)))) {
    cpSync(packagePath(file), join(cwd, file));
  }
  const git = (...args: string[]) => run("git", args, { cwd, env: { GIT_CONFIG_GLOBAL: "/dev/null" } });
  await git("init");
  await git("add", ".");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=test");
  return `git+${pathToFileURL(cwd)}`;
}

const tsc = packagePath("node_modules/.bin/tsc");
const nodeTypes = ["--types", "node", "--typeRoots", packagePath("node_modules/@types")];
const botSecrets = { TelegramToken: "1:planted", WebhookSecret: "planted" };

const user = await usersFolder();
const root = realpathSync(mkdtempSync(join(tmpdir(), "mediabus-test-")));
afterAll(() => rm(root, { recursive: true, force: true }));

/** Makes a project that has installed the package with the machine's own Node. */
async function install(cwd: string, source: (folder: string) => Promise<string>) {
  for (const folder of [cwd, `${cwd}-source`]) mkdirSync(folder);
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await run("npm", ["install", await source(`${cwd}-source`)], { cwd, env });
}

/** The hash of each installed file, or of the named ones: a checkout also keeps its earlier builds' chunks for a while. */
function contentsOf(project: string, names?: string[]) {
  const cwd = join(project, "node_modules/mediabus");
  const files =
    names ??
    readdirSync(cwd, { recursive: true, encoding: "utf8" }).filter((name) => statSync(join(cwd, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, hash("sha1", readFileSync(join(cwd, name)))]));
}

describe("installed from a git URL, which builds it, the package", () => {
  const cwd = join(root, "project");
  const inProject = (command: string, ...args: string[]) => run(command, args, { cwd, env });
  let bot: Awaited<ReturnType<typeof runApp>>;

  beforeAll(() => install(cwd, gitUrl), 900_000);

  it("is byte for byte what a tarball installs, so that all below holds for both", { timeout: 600_000 }, async () => {
    const other = join(root, "other");
    await install(other, tarball);

    const built = contentsOf(cwd);
    expect(contentsOf(other, Object.keys(built))).toEqual(built);
    expect(readdirSync(join(other, "node_modules"))).toEqual(readdirSync(join(cwd, "node_modules")));
    expect(await run("node_modules/.bin/mediabus", ["--version"], { cwd: other, env })).toMatch(/^\d+\.\d+/);
  });

  it("brings only zod along, transcribes a recording, and imports with types", { timeout: 600_000 }, async () => {
    expect(readdirSync(join(cwd, "node_modules")).filter((name) => /^\w/.test(name))).toEqual(["mediabus", "zod"]);

    expect(await inProject("node_modules/.bin/mediabus", "demo", "--json")).toMatch(/blue umbrella/i);

    const listExports = 'console.log(Object.keys(await import("mediabus")).join())';
    expect(await inProject("node", "--input-type=module", "--eval", listExports)).toContain("connect,parseEvent");

    expect(readdirSync(join(cwd, "node_modules/mediabus/dist/openclaw"))).toEqual(
      expect.arrayContaining(["index.mjs", "openclaw.plugin.json", "package.json"]),
    );

    writeFileSync(join(cwd, "use.ts"), typedUse);
    const flags = ["--strict", "--noEmit", "--module", "nodenext", "--skipLibCheck", "false", ...nodeTypes];
    await inProject(tsc, ...flags, "use.ts");
  });

  it("serves the README's curl, and the page with all that it loads", async () => {
    await using server = await startServe({ cwd, env, command: [join(cwd, "node_modules/.bin/mediabus")] });
    cpSync(englishNote, join(cwd, "note.oga"));
    const [curl] = examplesIn("../README.md", "sh")[0].match(/^curl http:\/\/127\.0\.0\.1:8780.*/m);

    const answer = await inProject("sh", "-c", curl.replace("http://127.0.0.1:8780", server.url));

    expect(JSON.parse(answer).text).toMatch(/walk to the market/i);
    const page = await fetch(server.url);
    expect(page.headers.get("content-type")).toContain("text/html");
    const html = await page.text();
    const loaded = [...html.matchAll(/<(?:script|link)\b[^>]*\b(?:src|href)="(?!data:)([^"]+)"/g)];
    const texts = await Promise.all(
      loaded.map(async ([, path]) => {
        const response = await fetch(new URL(path, server.url));
        expect(response.status, path).toBe(200);
        return response.text();
      }),
    );
    expect([html, ...texts].join("")).toContain("v1/messages");
  });

  it("runs the client's documented program against serve, with only its connect line changed", async () => {
    const place = { cwd: user.cwd, env: { ...env, ...user.env } };
    await using server = await startServe({ ...place, command: [join(cwd, "node_modules/.bin/mediabus")] });
    const address = JSON.stringify({ url: server.url, key: (await server.createKey("acme")).key });
    const program = examplesIn("client.md", "ts").join("\n").replace('{ stage: "production" }', address);
    writeFileSync(join(cwd, "documented.js"), stripTypeScriptTypes(program));

    const printed = await run("node", [join(cwd, "documented.js")], { cwd: user.cwd, env });

    expect(printed).toMatch(/^See you at noon\.\ntrue\n.*document ok.*\.mp3 \d+\nhttp:.*Started music.*notFound\n?$/s);
  });

  it("deploys the example bot under Pulumi's mocks, with every function's code and all that the image copies", async () => {
    cpSync(packagePath("examples/telegram-bot"), cwd, { recursive: true });
    const installed = join(cwd, "node_modules/mediabus");
    const listing = () => readdirSync(installed, { recursive: true });
    const before = listing();

    bot = await runApp(cwd, { stage: "production", secrets: botSecrets, node: usersNode });

    expect(bot.outputs.mediabusStage).toBe("telegram-bot/production/Media");
    expect(bot.imageConfig.retentionDays).toBe(3);
    const folders = bot.all("Function").flatMap(({ code }) => code?.assets["."].path ?? []);
    expect(folders).toContain(join(installed, "dist/handlers/api"));
    expect(folders.filter((folder) => !existsSync(join(folder, "index.mjs")))).toEqual([]);
    await expectCompleteContext(bot.get("MediaWorkerImage").context.location, join(root, "build"));
    expect(listing(), "A store may share the package with other projects").toEqual(before);
  });

  it("type-checks in the example bot, against SST's own types", async () => {
    const platform = await ensurePlatform();
    symlinkSync(platform, join(cwd, ".sst/platform"));
    // As after `sst install`, only the platform can import Pulumi's packages.
    symlinkSync(join(platform, "../../node_modules"), join(cwd, ".sst/node_modules"));
    writeFileSync(join(cwd, "src/slips.ts"), componentSlips);
    await inProject(tsc, ...nodeTypes);
  });

  it("has the example bot answer a voice note on the local stack", () => expectBotToAnswer(bot, botSecrets));
});
