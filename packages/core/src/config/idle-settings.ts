import { type Catalog, pluginsIn } from "../catalog.ts";
import { bundledCommand } from "../chain/commands.ts";
import { withBundled } from "../chain/resolve.ts";
import type { Config } from "../config.ts";
import { kinds } from "../kind.ts";
import { formatPath } from "../parsing/problems.ts";
import type { Path } from "./read-parts.ts";

// Settings that another one, or their place, leaves with nothing to do. They are judged as written, before defaults.

type Written = Record<string, unknown>;

/** The section at a path of the file as it was written. It is empty if the file has none. */
export function sectionAt(file: unknown, path: Path): Written {
  return path.reduce<Written>((parent, key) => Object(parent[key]), Object(file));
}

export function* idleWarnings(written: unknown, config: Config, catalog: Catalog): Generator<string> {
  for (const [path, causes] of idleSettings(written, config, catalog)) {
    for (const [key, cause] of Object.entries(causes)) {
      if (cause && key in sectionAt(written, path)) yield `${formatPath([...path, key])} has no effect ${cause}.`;
    }
  }
}

/** For each section, why each of its settings would be idle, if it would. */
function* idleSettings(
  written: unknown,
  config: Config,
  catalog: Catalog,
): Generator<[Path, Record<string, string | false>]> {
  const { media } = config;
  for (const kind of kinds.filter((kind) => media[kind].enabled)) {
    const path = ["tools", "media", kind];
    const { mode, maxAttachments } = sectionAt(written, [...path, "attachments"]);
    const readsOne = mode === "all" && maxAttachments === undefined;
    yield [
      [...path, "attachments"],
      {
        mode: readsOne && "without maxAttachments, which is 1 by default. Set it to the most that should be read",
        maxAttachments: mode !== "all" && Number(maxAttachments) > 1 && 'without mode: "all"',
      },
    ];
  }

  const isSoundOnly = "on pictures: it is for sound";
  yield [["tools", "media", "image"], { language: `${isSoundOnly}. Ask in the prompt`, maxSeconds: isSoundOnly }];

  const { audio } = media;
  // The bundled program borrows the engine's model.
  const hasEngine = withBundled(audio.models, config, "audio", catalog).some((model) =>
    model.type === "cli" ? model.command === bundledCommand : model.type === "engine",
  );
  yield [
    ["tools", "media", "audio"],
    {
      echoFormat:
        !("echoTranscript" in sectionAt(written, ["tools", "media", "audio"])) && "without echoTranscript: true",
      localModel: !hasEngine && "while localFallback is false and no entry is the speech engine",
    },
  ];

  for (const list of [[], ...kinds.map((kind) => [kind])].map((kind) => ["tools", "media", ...kind, "models"])) {
    for (const index of Object.keys(sectionAt(written, list)).map(Number)) {
      yield [[...list, index], idleInEntry(sectionAt(written, [...list, index]))];
    }
  }

  const isNewerSet = "music" in sectionAt(written, ["agents", "defaults", "mediaModels"]);
  yield [["agents", "defaults"], { musicGenerationModel: isNewerSet && "beside mediaModels.music. Keep one" }];

  for (const [id, plugin] of pluginsIn(catalog)) {
    const path = ["plugins", "entries", id, "config", "music"];
    yield [path, plugin.idleIn(sectionAt(written, path))];
  }
}

function idleInEntry(entry: Written): Record<string, string | false> {
  if ("provider" in entry) return {};
  const cause = "in an entry that is not a provider's";
  const model = `${cause}. A program takes its model in args, and the speech engine in localModel`;
  return { model, profile: cause, preferredProfile: cause, providerOptions: cause };
}
