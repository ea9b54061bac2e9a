import type * as z from "zod";
import type { Config, PluginSettings } from "./config.ts";
import type { Kind } from "./kind.ts";
import type { MusicCapabilities } from "./music-capabilities.ts";

/** The vendors and engines that this build has. Each describes itself in its own folder, and core names none. */
export interface Catalog {
  /** In the order of auto-detection. */
  vendors: readonly Vendor[];
  engines: readonly Engine[];
  /** For providers that are not among the vendors: key variables beside `<ID>_API_KEY`. */
  otherKeyNames?: Readonly<Record<string, readonly string[]>>;
}

/** Someone else's service that we know. Config files and events give its id as `provider`. */
export interface Vendor {
  id: string;
  aliases?: readonly string[];
  /** The variables that may hold its key. The first that is set is used. */
  keyNames: readonly [string, ...string[]];
  /** Without a key it uses the credentials that the machine has. */
  isKeyOptional?: true;
  /** Auto-detection leaves it out, since its credentials are often there for something else. */
  isOptIn?: true;
  /** OpenClaw also takes its `providerOptions` under its bare id, in a kind or an entry. */
  hasBareOptions?: true;
  /** Its own programs, which are given that key. */
  commands?: readonly string[];
  baseUrl: string;
  /** The default model of each kind that it reads. None of them has an announced end. */
  models: Partial<Record<Kind, string>>;
  /** What an entry of the shared list serves when it names no `capabilities`. */
  inferred: readonly Kind[];
  /** The chat models that take images, where not all do. Its default image model, if any, stands in for the others. */
  visionModels?: RegExp;
  /** The longest recording that goes out in one request: within the vendor's limit, and the default timeout. */
  maxSeconds?: number;
  /** Model families that take less than that. */
  maxSecondsByModelPrefix?: Readonly<Record<string, number>>;
  /** The finest times in a speech model's transcripts. Without this, they have none. */
  timesOf?(model: string): Times | undefined;
  /** The model that turns speech into English text. */
  translator?: string;
  retirements?: readonly Retirement[];
  music?: MusicFacts;
}

export type Times = "segments" | "words";

/** An end that a vendor has announced. */
interface Retirement {
  models: readonly string[];
  /** As `2027-02-26`. */
  endsOn: string;
  successor: string;
  /** What the successor lacks, as a sentence. */
  caveat?: string;
}

export interface MusicFacts {
  /** The default first. */
  models: readonly [string, ...string[]];
  /** Recognises a model that is named without its vendor. */
  family?: RegExp;
  /** It takes a job and is asked for the result later. The others answer in one blocking call. */
  isPolled: boolean;
  /** It has no model of its own, and runs what the config gives it. */
  plugin?: Plugin;
  /** Its only control of length is a sentence in the prompt. */
  steersDuration?: true;
  /** It now and then answers without audio for no reason, so such an answer earns one more attempt. */
  retriesEmpty?: true;
  /** Detection puts it after those that lack this, even as the reply model's, so that its key changes no first choice. */
  isDetectedLast?: true;
  capabilitiesOf(model: string, config: Config): MusicCapabilities;
}

interface PluginSection {
  config: { apiKey?: unknown; headers?: Record<string, string | object> };
}

/** A vendor's own part of the config file, `plugins.entries.<id>`. */
export interface Plugin<Section extends PluginSection = PluginSection> {
  section: z.ZodType<Section>;
  /** What there is to set, as in "workflow". */
  needs: string;
  /** Nothing if the section leaves it unused. Throws a `ConfigError`. */
  settingsOf(section: Section, around: PluginSurroundings): PluginSettings | undefined;
  /** For each setting in its `config.music` as written, why it would have no effect, if it would. */
  idleIn(written: Record<string, unknown>): Record<string, string | false>;
}

export interface PluginSurroundings {
  /** That of `models.providers.<id>`. */
  baseUrl?: string;
  /** The provider's and the section's together. */
  headers: Record<string, string>;
  /** Unset for a config that is not a file. */
  readJson?(path: string, subject: string): unknown;
}

/** What an engine's answers and installed files depend on, beyond an entry's usual settings. */
export type EngineSettings = Readonly<Record<string, string | number | boolean | undefined>>;

/** Something of our own that reads with no key. */
export interface Engine {
  id: string;
  /** It ends the chain of each of these. */
  kinds: readonly Kind[];
  /** What its kind's `localModel` may name, the default first. */
  models?: readonly [string, ...string[]];
  /** The longest recording that it finishes within the default timeout, on a slow core. */
  maxSeconds?: number;
  /** It tells the language of each stretch itself, so a recording's first part settles nothing for it. */
  followsLanguageChanges?: boolean;
  settingsOf(config: Config): EngineSettings;
  /** Its `model` in events. */
  labelOf(settings: EngineSettings): string;
}

/** A vendor that is listed only for its music is, to the chains that read, like any provider that we do not know. */
export function readingVendorsIn<Listed extends Vendor>({ vendors }: { vendors: readonly Listed[] }): Listed[] {
  return vendors.filter(({ music, models }) => !music || Object.keys(models).length > 0);
}

/** Finds a vendor that reads by its id or an alias, in any case. */
export function vendorOf(name: string, catalog: Catalog): Vendor | undefined {
  const id = name.trim().toLowerCase();
  return readingVendorsIn(catalog).find((vendor) => vendor.id === id || vendor.aliases?.includes(id));
}

/** The one spelling of a provider's name, whether or not it is in the catalog. */
export function providerIdOf(name: string, catalog: Catalog): string {
  return vendorOf(name, catalog)?.id ?? name.trim().toLowerCase();
}

/** Splits `provider/model` at its first slash, since a model's id may hold more. */
export function splitModelReference(reference: string, catalog: Catalog): { provider: string; model?: string } {
  const [provider = "", ...rest] = reference.split("/");
  return { provider: providerIdOf(provider, catalog), model: rest.join("/").trim() || undefined };
}

/** The model that reads an entry's file: the one named, unless it cannot see and the vendor has one that can. */
export function modelThatReads(named: string | undefined, kind: Kind, vendor: Vendor | undefined): string | undefined {
  const usual = vendor?.models[kind];
  const isBlind = kind === "image" && vendor?.visionModels?.test(named ?? "") === false;
  return isBlind ? (usual ?? named) : (named ?? usual);
}

/** A server that is not the vendor's needs no key. */
export function isOwnServer(baseUrl: string | undefined, vendor: Vendor | undefined): boolean {
  return baseUrl !== undefined && (!vendor || new URL(baseUrl).origin !== new URL(vendor.baseUrl).origin);
}

export type MusicVendor = Vendor & { music: MusicFacts };

/** By id. */
export function musicVendorsIn({ vendors }: Catalog): MusicVendor[] {
  return vendors.filter((vendor): vendor is MusicVendor => !!vendor.music).sort((a, b) => (a.id < b.id ? -1 : 1));
}

export function pluginsIn({ vendors }: Catalog): [id: string, plugin: Plugin][] {
  return vendors.flatMap(({ id, music }) => (music?.plugin ? [[id, music.plugin] satisfies [string, Plugin]] : []));
}

/** The vendor of a music model's `provider/model` label. */
export function musicVendorOf(model: string, catalog: Catalog): MusicVendor | undefined {
  return musicVendorsIn(catalog).find(({ id }) => model.startsWith(`${id}/`));
}

/** A config that names no engine of ours has been refused by now. */
export function engineOf<Listed extends Engine>(id: string, { engines }: { engines: readonly Listed[] }): Listed {
  const engine = engines.find((known) => known.id === id);
  if (!engine) throw new Error(`This build has no engine "${id}"`);
  return engine;
}

/** Each engine's settings, by its id. */
export function engineSettingsOf(config: Config, { engines }: Catalog): Record<string, EngineSettings> {
  return Object.fromEntries(engines.map((engine) => [engine.id, engine.settingsOf(config)]));
}
