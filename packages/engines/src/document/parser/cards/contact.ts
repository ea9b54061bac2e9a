import type { Output } from "../output.ts";
import { loseEmbedded } from "../pictures.ts";
import { timeOf, writeField } from "./fields.ts";
import { type Component, find, inWords, isEncoded, type Property, partsOf, textOf } from "./lines.ts";

const labels = new Map(
  Object.entries({
    N: "Name",
    TEL: "Phone",
    ADR: "Address",
    LABEL: "Address",
    ORG: "Organisation",
    BDAY: "Birthday",
    URL: "Website",
    IMPP: "Messenger",
    GEO: "Position",
    TZ: "Time zone",
    "X-ABDATE": "Date",
    "X-ABRELATEDNAMES": "Related",
    "X-WA-BIZ-NAME": "Business",
    "X-WA-BIZ-DESCRIPTION": "Description",
  }),
);
/** What only programs read. A photo is an avatar. */
const unshown = /^(?:FN|VERSION|PRODID|UID|REV|PHOTO|LOGO|CLIENTPIDMAP|X-AB(?:LABEL|ADR|UID)|X-MS-.*|X-IMAGE.*)$/;
const plainTypes = /^(?:internet|voice|quoted-printable|8bit)$/i;

export function writeContact(card: Component, output: Output): void {
  const parts = find(card, "N");
  const name = textOf(find(card, "FN")) || (parts ? nameIn(parts) : "");
  const groups = Map.groupBy(card.properties, ({ group }) => group);
  output.paragraph(name ? `Contact: ${name}` : "Contact", 1);
  for (const property of card.properties) {
    if (unshown.test(property.name)) continue;
    // Most cards spell the name out twice.
    if (property === parts && partsOf(parts).every((part) => name.includes(part))) continue;
    const ownLabel = property.group ? groups.get(property.group)?.find(({ name }) => name === "X-ABLABEL") : undefined;
    const remarks = [...typesOf(property), textOf(ownLabel).replace(/^_\$!<(.*)>!\$_$/, "$1")].filter(Boolean);
    if (isEncoded(property)) loseEmbedded(output);
    else writeField(output, labels.get(property.name) ?? inWords(property.name), valueIn(property), remarks);
  }
  for (const agent of card.children) writeContact(agent, output);
}

function valueIn(property: Property): string {
  if (property.name === "N") return nameIn(property);
  if (/^(?:ADR|ORG|GEO|X-ANDROID-CUSTOM)$/.test(property.name)) return partsOf(property).filter(Boolean).join(", ");
  if (/^(?:BDAY|ANNIVERSARY|X-ABDATE)$/.test(property.name)) return dateIn(property);
  return textOf(property).replace(/^(?:tel|mailto):/i, "");
}

/** For a birthday with no year, Apple makes one up. */
function dateIn(property: Property): string {
  const [unknownYear] = property.parameters.get("X-APPLE-OMIT-YEAR") ?? [];
  return timeOf(textOf(property)).replace(unknownYear ?? "-", "-");
}

function nameIn(property: Property): string {
  const [family, given, middle, title, suffix] = partsOf(property);
  return [title, given, middle, family, suffix].filter(Boolean).join(" ");
}

function typesOf({ parameters }: Property): string[] {
  const types = (parameters.get("TYPE") ?? []).flatMap((list) => list.split(","));
  return types
    .filter((type) => !plainTypes.test(type))
    .map((type) =>
      inWords(type)
        .toLowerCase()
        .replace(/^pref$/, "preferred"),
    );
}
