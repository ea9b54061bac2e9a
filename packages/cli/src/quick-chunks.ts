import { readFileSync } from "node:fs";
import { registerHooks } from "node:module";

const chunk = /(^|\/)chunk-[A-Z\d]{8}\.js$/;

/**
 * A command loads some hundred chunks of the bundle, which import each other a thousand times. For each import Node
 * would look for links and a package.json, and that was a fifth of a command's start.
 */
export function loadChunksQuickly(): void {
  const found = { format: "module", shortCircuit: true };
  registerHooks({
    resolve: (specifier, context, next) =>
      chunk.test(specifier) ? { ...found, url: new URL(specifier, context.parentURL).href } : next(specifier, context),
    load: (url, context, next) =>
      chunk.test(url) ? { ...found, source: readFileSync(new URL(url), "utf8") } : next(url, context),
  });
}
