import {
  type Catalog,
  isOwnServer,
  type MusicVendor,
  musicVendorOf,
  musicVendorsIn,
  type Plugin,
  splitModelReference,
} from "../catalog.ts";
import type { Config } from "../config.ts";
import { Failure } from "../failure.ts";
import { missingSecret } from "../header-secrets.ts";
import { shorten } from "../text.ts";
import type { MusicProviderList } from "./answers.ts";

/** What decides which vendors can be used. */
export interface MusicSetup {
  config: Config;
  catalog: Catalog;
  /** The key variables that are set. */
  keyNames: ReadonlySet<string>;
}

const maxCandidates = 12;

/** The `provider/model` labels to try, in order. */
export function candidateModels(setup: MusicSetup, requested?: string): string[] {
  const { primary, fallbacks, autoFallback, defaultProvider } = setup.config.music;
  const rank = ({ id, music }: MusicVendor): number =>
    (music.isDetectedLast ? 2 : 0) + (id === defaultProvider ? 0 : 1);
  const detected = musicVendorsIn(setup.catalog)
    .filter((vendor) => autoFallback && isDetected(vendor, setup))
    .sort((a, b) => rank(a) - rank(b))
    .map(({ id }) => id);
  const references = [requested, primary, ...fallbacks, ...detected].filter((reference) => reference !== undefined);
  return [...new Set(references.map((reference) => labelOf(reference, setup.catalog)))].slice(0, maxCandidates);
}

/** A plugin that cannot run counts too, so that whoever set it hears why it is skipped. */
function isDetected(vendor: MusicVendor, setup: MusicSetup): boolean {
  return vendor.music.plugin ? vendor.id in setup.config.music.plugins : !unmetNeed(vendor, setup);
}

/** A gateway of one's own may need no key, once it is named. It is never detected. */
function hasGateway(vendor: MusicVendor, { config }: MusicSetup): boolean {
  return !vendor.music.plugin && isOwnServer(config.providers[vendor.id]?.baseUrl, vendor);
}

/** Completes a provider or a model that is named alone. */
function labelOf(reference: string, catalog: Catalog): string {
  const { provider, model } = splitModelReference(reference, catalog);
  const vendors = musicVendorsIn(catalog);
  const music = vendors.find(({ id }) => id === provider)?.music;
  if (music) return `${provider}/${music.plugin || !model ? music.models[0] : model}`;
  const alone = model ? `${provider}/${model}` : provider;
  const owner = vendors.find((vendor) => vendor.music.family?.test(alone));
  return owner ? `${owner.id}/${alone}` : reference;
}

/** The vendor behind a label, or why it cannot be used. */
export function usableVendor(model: string, setup: MusicSetup): MusicVendor | Failure {
  const vendor = musicVendorOf(model, setup.catalog);
  if (vendor) {
    const need = hasGateway(vendor, setup) ? undefined : unmetNeed(vendor, setup);
    return need ?? missingSecret(musicHeadersOf(vendor, setup.config), setup.keyNames) ?? vendor;
  }
  const ids = musicVendorsIn(setup.catalog).map(({ id }) => id);
  return new Failure(
    "unsupported",
    `This is no music provider's model. Write provider/model, with one of: ${ids.join(", ")}.`,
  );
}

/** The configured ones, with their secrets still to be filled in. */
export function musicHeadersOf({ id, music }: MusicVendor, config: Config): Record<string, string> {
  return (music.plugin ? config.music.plugins[id] : config.providers[id])?.headers ?? {};
}

function unmetNeed({ id, music, keyNames: names }: MusicVendor, { config, keyNames }: MusicSetup): Failure | undefined {
  if (music.plugin) {
    const settings = config.music.plugins[id];
    if (!settings) return new Failure("noModel", `Set ${pluginAdvice(id, music.plugin)}.`);
    if (settings.problem) return new Failure("badRequest", shorten(settings.problem, 500));
    if (!settings.needsKey) return undefined;
  }
  return names.some((name) => keyNames.has(name)) ? undefined : new Failure("noKey", `Set ${names.join(" or ")}.`);
}

export function pluginAdvice(id: string, { needs }: Plugin): string {
  return `a ${needs} in plugins.entries.${id}.config.music`;
}

export function listProviders(setup: MusicSetup): MusicProviderList {
  const candidates = candidateModels(setup);
  const providers = musicVendorsIn(setup.catalog).map((vendor) => {
    const { id } = vendor;
    const { models } = vendor.music;
    const capabilities = vendor.music.capabilitiesOf(models[0], setup.config);
    const secret = missingSecret(musicHeadersOf(vendor, setup.config), setup.keyNames);
    const needs = needsOf(vendor, candidates, setup) ?? secret?.message;
    const keyNames = [...vendor.keyNames];
    return { id, defaultModel: models[0], models: [...models], configured: !needs, needs, keyNames, capabilities };
  });
  return { providers, candidates };
}

function needsOf(vendor: MusicVendor, candidates: string[], setup: MusicSetup): string | undefined {
  const needs = unmetNeed(vendor, setup)?.message;
  if (!needs || !hasGateway(vendor, setup)) return needs;
  const isNamed = candidates.some((model) => musicVendorOf(model, setup.catalog) === vendor);
  return isNamed ? undefined : `${needs} If its gateway needs no key, name it as the model instead.`;
}
