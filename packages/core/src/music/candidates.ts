import { isOwnServer, splitModelReference, vendorOf } from "../chain/catalog.ts";
import type { Config } from "../config/config.ts";
import { Failure } from "../failure.ts";
import type { MusicProviderList } from "./answers.ts";
import { type MusicProvider, musicProviders, providerOf } from "./catalog.ts";
import { shorten } from "./shorten.ts";
import { workflowProblem } from "./workflow.ts";

/** What decides which providers can be used. */
export interface MusicSetup {
  config: Config;
  /** The key variables that are set. */
  keyNames: ReadonlySet<string>;
}

const maxCandidates = 12;

/** The `provider/model` labels to try, in order. */
export function candidateModels(setup: MusicSetup, requested?: string): string[] {
  const { primary, fallbacks, autoFallback, defaultProvider } = setup.config.music;
  const detected = musicProviders
    .filter((provider) => autoFallback && isDetected(provider, setup))
    .sort((a, b) => Number(b.id === defaultProvider) - Number(a.id === defaultProvider))
    .map(({ id }) => id);
  const references = [requested, primary, ...fallbacks, ...detected].filter((reference) => reference !== undefined);
  return [...new Set(references.map(labelOf))].slice(0, maxCandidates);
}

/** A workflow that cannot run counts too, so that whoever set it hears why it is skipped. */
function isDetected(provider: MusicProvider, setup: MusicSetup): boolean {
  return provider.id === "comfy" ? setup.config.music.comfy !== undefined : !unmetNeed(provider, setup);
}

/** A gateway of one's own may need no key, once it is named. It is never detected. */
function hasGateway({ id }: MusicProvider, { config }: MusicSetup): boolean {
  return id !== "comfy" && isOwnServer(config.providers[id]?.baseUrl, vendorOf(id));
}

/** Completes a provider or a model that is named alone. */
function labelOf(reference: string): string {
  const { provider: id, model } = splitModelReference(reference);
  const provider = musicProviders.find((known) => known.id === id);
  if (provider) return `${id}/${provider.id === "comfy" || !model ? provider.models[0] : model}`;
  const owner = model ? undefined : musicProviders.find(({ family }) => family.test(id));
  return owner ? `${owner.id}/${id}` : reference;
}

/** The provider behind a label, or why it cannot be used. */
export function usableProvider(model: string, setup: MusicSetup): MusicProvider | Failure {
  const provider = providerOf(model);
  if (provider) return hasGateway(provider, setup) ? provider : (unmetNeed(provider, setup) ?? provider);
  const ids = musicProviders.map(({ id }) => id).join(", ");
  return new Failure("unsupported", `This is no music provider's model. Write provider/model, with one of: ${ids}.`);
}

export function keyNamesOf({ id }: MusicProvider): string[] {
  return [...(vendorOf(id)?.keyNames ?? [])];
}

function unmetNeed(provider: MusicProvider, { config, keyNames }: MusicSetup): Failure | undefined {
  if (provider.id === "comfy") {
    if (!config.music.comfy) return new Failure("noModel", "Set a workflow in plugins.entries.comfy.config.music.");
    const problem = workflowProblem(config.music.comfy);
    if (problem) return new Failure("badRequest", shorten(problem, 500));
    if (config.music.comfy.mode === "local") return undefined;
  }
  const names = keyNamesOf(provider);
  return names.some((name) => keyNames.has(name)) ? undefined : new Failure("noKey", `Set ${names.join(" or ")}.`);
}

export function listProviders(setup: MusicSetup): MusicProviderList {
  const candidates = candidateModels(setup);
  const providers = musicProviders.map((provider) => {
    const { id, models, capabilities } = provider;
    const needs = needsOf(provider, candidates, setup);
    const keyNames = keyNamesOf(provider);
    return { id, defaultModel: models[0], models: [...models], configured: !needs, needs, keyNames, capabilities };
  });
  return { providers, candidates };
}

function needsOf(provider: MusicProvider, candidates: string[], setup: MusicSetup): string | undefined {
  const needs = unmetNeed(provider, setup)?.message;
  if (!needs || !hasGateway(provider, setup)) return needs;
  const isNamed = candidates.some((model) => providerOf(model) === provider);
  return isNamed ? undefined : `${needs} If its gateway needs no key, name it as the model instead.`;
}
