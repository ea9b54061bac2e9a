import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/support/scratch-folder.ts";
import { clientsRoots, confine, namedRoots, workingRoots } from "./roots.ts";

/** A root with files, hidden ones and links, and neighbours outside it. */
function home() {
  const folder = scratchFolder();
  const at = (path) => join(folder, path);
  for (const file of ["root/a b.txt", "root/.env", "root/.git/config", "root-2/b.txt", "c.txt", ".media/d.txt"]) {
    mkdirSync(dirname(at(file)), { recursive: true });
    writeFileSync(at(file), file);
  }
  const links = { "root/in": "root/a b.txt", "root/out": "c.txt", "root/up": ".", "root/env": "root/.env", to: "root" };
  for (const [link, target] of Object.entries(links)) symlinkSync(at(target), at(link));
  return { at, uri: (path) => pathToFileURL(at(path)).href };
}

test("a file under a root is given as its real self, however it and the root are named", async () => {
  const { at, uri } = home();
  const roots = await namedRoots([at("to"), at(".media")]);

  for (const input of ["a b.txt", "in", "../root/in", at("to/a b.txt"), uri("root/a b.txt")]) {
    expect(await confine(input, roots)).toBe(uri("root/a b.txt"));
  }
  expect(await confine(at(".media/d.txt"), roots)).toBe(uri(".media/d.txt"));
  expect(await confine("https://files.example/.a", roots)).toBe("https://files.example/.a");
});

test("what is outside, hidden or missing gets one and the same refusal", async () => {
  const { at, uri } = home();
  const outside = ["../c.txt", at("c.txt"), at("root-2/b.txt"), "out", "up/c.txt", uri("c.txt")];
  const spelt = [`${uri("root")}/%2e%2e/c.txt`, `FILE:${at("c.txt")}`, `file://localhost${at("c.txt")}`];
  const inputs = [...outside, ...spelt, ".env", ".git/config", "env", "gone", "../gone", "file://%", "a\0"];

  const refusals = inputs.map((input) =>
    confine(input, [at("root")]).catch(({ message }) => message.replace(input, "X")),
  );

  expect([...new Set(await Promise.all(refusals))]).toEqual([expect.stringMatching(/^There is no file at X .*--root/)]);
});

test("a root that is missing, or is the whole disk by chance, allows nothing", async () => {
  const { at, uri } = home();

  await expect(namedRoots([at("typo")])).rejects.toThrow(/no folder .*typo/);
  expect(await clientsRoots([uri("typo"), uri("to")])).toEqual([at("root")]);
  await expect(confine(at("c.txt"), await workingRoots("/"))).rejects.toThrow("It has no root.");
});
