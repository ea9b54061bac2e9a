import type { Picture } from "../../writer/model.ts";
import { asideLook, type Look, marksOf, shown } from "./look.ts";
import type { Output } from "./output.ts";

/** What a format says of a picture. Sizes are in inches, as it is shown. */
export interface FoundPicture {
  /** Empty where we have no way to its bytes. */
  name: string;
  width?: number;
  height?: number;
  description?: string;
  /** Its own name, class or address, which no reader sees. */
  label?: string;
  isDecorative?: boolean;
  /** In a header or a footer. */
  isInMargin?: boolean;
}

/** A picture that takes a third of a page may well be a page. */
const minScanSquareInches = 30;
const maxLogoSquareInches = 12;
const maxIconInches = 1.25;
const maxRuleInches = 0.1;

/** Writes a picture's description, and keeps a place for its text. */
export function writePicture(found: FoundPicture, look: Look, output: Pick<Output, "add" | "picture">): void {
  const concealment = marksOf({ ...look, ink: undefined })?.concealment;
  const description = found.description?.replace(/\s+/g, " ").trim();
  const aside = { ...asideLook("Picture", { concealment }), link: look.link };
  if (description) output.add([{ text: " " }, shown(description, aside), { text: " " }]);
  // A reader does not see a hidden one, so the text lacks nothing.
  if (!concealment) output.picture({ name: found.name, role: roleOf(found, look) });
}

function roleOf(found: FoundPicture, { isStruck }: Look): Picture["role"] {
  const { name, width = found.height, height = found.width, description, label, isDecorative, isInMargin } = found;
  const isSized = width !== undefined && height !== undefined;
  const area = isSized ? width * height : 0;
  // The text of a deleted one would read as valid.
  if (area >= minScanSquareInches && name && !isStruck && !isInMargin) return "scan";
  const isSlight = isSized && (Math.max(width, height) <= maxIconInches || Math.min(width, height) <= maxRuleInches);
  const isLogo = isInMargin || /(?<![a-z])(?:logo|icon|spacer|avatar)s?(?![a-z])/i.test(`${label} ${description}`);
  return isDecorative || isSlight || (isLogo && area <= maxLogoSquareInches) ? "ornament" : "figure";
}

export function loseEmbedded(output: Output): void {
  output.lose("unreadContent", "The document holds embedded files or objects, which were not read.");
}
