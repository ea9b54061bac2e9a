import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { build } from "esbuild";

/** Stands where SST's command would answer its components. It really bundles each handler that it is asked to. */
export async function startSstServer(root: string) {
  const builds = {};
  const methods = {
    "Provider.Aws.Bootstrap": () => ({ asset: "sst-asset", state: "sst-state" }),
    async "Runtime.Build"({ functionID, handler, links }) {
      const out = join(root, ".sst/artifacts", `${functionID}-src`);
      const [exported, bundle] = [extname(handler).slice(1), join(out, "bundle.mjs")];
      const { metafile } = await build({
        entryPoints: [join(root, handler.slice(0, -extname(handler).length))],
        outfile: bundle,
        bundle: true,
        platform: "node",
        format: "esm",
        metafile: true,
        logLevel: "silent",
      });
      const [{ exports }] = Object.values(metafile.outputs);
      builds[functionID] = { bundle, links };
      const errors = exports.includes(exported) ? [] : [`${handler} is not exported.`];
      return { handler: `bundle.${exported}`, out, errors, sourcemaps: [] };
    },
  };

  const server = createServer(async (request, response) => {
    const { method, params } = await json(request);
    try {
      response.end(JSON.stringify({ result: await methods[method](params[0]) }));
    } catch ({ message }) {
      response.end(JSON.stringify({ error: `${method}: ${message}` }));
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    builds,
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}
