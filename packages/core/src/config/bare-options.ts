import type { Catalog } from "../catalog.ts";
import { kinds } from "../kind.ts";
import { sectionAt } from "./idle-settings.ts";

/** Moves the options that the file has under a vendor's bare id into `providerOptions`, which win over them. */
export function moveBareOptions(written: unknown, { vendors }: Catalog): void {
  const media = sectionAt(written, ["tools", "media"]);
  const ofKinds = kinds.map((kind) => sectionAt(media, [kind]));
  const entries = [media, ...ofKinds].flatMap((section) => Object.values(sectionAt(section, ["models"])).map(Object));
  for (const section of [...ofKinds, ...entries]) {
    for (const { id } of vendors.filter(
      ({ id, hasBareOptions }) => hasBareOptions && typeof section[id] === "object",
    )) {
      const options = sectionAt(section, ["providerOptions"]);
      section.providerOptions = { ...options, [id]: { ...section[id], ...sectionAt(options, [id]) } };
      delete section[id];
    }
  }
}
