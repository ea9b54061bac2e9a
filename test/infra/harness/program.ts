// The entry point that SST's CLI would write, with mocks for an engine. graph.ts bundles it and runs it as a process.
import { writeFileSync } from "node:fs";
import { lookUp, outputsOf } from "./mocks.ts";

const secretSignature = "1b47061264138c4ac30d75fd1eb44270";

/** `run` is SST's own, and `program` is the `run` of sst.config.ts. */
export async function runUnderMocks({ pulumi, run, program, app, graphPath }) {
  const graph = { resources: [], outputs: {} };
  const retained = new Set();
  const registrations = new Map();

  function newResource(resource) {
    const { type, name, inputs, custom } = resource;
    const state = { ...inputs, ...outputsOf(app, resource) };
    const facts = { type, id: name, kind: state.type, retained: retained.has(name) };
    // The mock's own name for the resource hides the one that was asked for.
    const askedName = type === "aws:s3/bucket:Bucket" ? inputs.bucket : inputs.name;
    const registration = { ...registrations.get(`${type} ${name}`), askedName };
    if (custom) graph.resources.push({ ...state, ...facts, pulumi: registration });
    return { id: name, state };
  }

  await pulumi.runtime.setMocks({ newResource, call: lookUp }, app.name, app.stage, false);
  watchRegistrations(pulumi.runtime.getMonitor(), registrations);
  // Resources are made inside `apply`, so the graph is whole only when nothing is left to do.
  process.once("beforeExit", async () => writeFileSync(graphPath, JSON.stringify(await plain(graph))));
  await pulumi.runtime.runInPulumiStack(() =>
    run(async () => {
      pulumi.runtime.registerStackTransformation(({ name, opts }) => void (opts.retainOnDelete && retained.add(name)));
      const outputs = await program();
      pulumi.output(outputs).apply((values) => Object.assign(graph.outputs, values));
      return outputs;
    }),
  );
}

/** Notes what the engine is told of each resource and a mock is not. */
function watchRegistrations(monitor, registrations) {
  const typesByUrn = new Map();
  const register = monitor.registerResource.bind(monitor);
  monitor.registerResource = (request, callback) => {
    const [type, name] = [request.getType(), request.getName()];
    // Its own type and name, after the types of the components that it is in.
    const types = type === "pulumi:pulumi:Stack" ? [] : [...typesByUrn.get(request.getParent()), type];
    const urn = monitor.newUrn(request.getParent(), type, name);
    if (typesByUrn.has(urn)) throw new Error(`Pulumi would refuse a second ${urn}.`);
    typesByUrn.set(urn, types);
    registrations.set(`${type} ${name}`, {
      identity: `${types.join("$")}::${name}`,
      dependsOn: request.getDependenciesList().map((other) => other.split("::").at(-1)),
      ignoreChanges: request.getIgnorechangesList(),
    });
    return register(request, callback);
  };
}

/** Awaits the promises inside assets, and shows a secret as `{ secret }`. */
async function plain(pending) {
  const value = await pending;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return Promise.all(value.map(plain));
  if (Object.values(value).includes(secretSignature)) return { secret: value.value };
  const entries = Object.entries(value).filter(([key]) => !key.startsWith("__pulumi"));
  return Object.fromEntries(await Promise.all(entries.map(async ([key, inner]) => [key, await plain(inner)])));
}
