import type { Picture, Shares } from "../../writer/model.ts";
import { asideLook, type Look, marksOf, shown } from "./look.ts";
import type { Output } from "./output.ts";

/** What a format says of a picture. Sizes are in inches, as it is shown. */
export interface FoundPicture extends Pick<Picture, "crop"> {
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
const maxRuleInches = 0.08;
/** A larger logo is a letterhead, with an address. One that cannot be had is a loss only where it is larger still. */
const limits = {
  readable: { logoSquareInches: 4, iconInches: 0.3 },
  missing: { logoSquareInches: 12, iconInches: 1.25 },
};
/** A longer one is a strip of text, such as a bank's details. */
const maxLogoInches = 3;
/** A shorter one has no room for an address. */
const minLetterheadInches = 1.25;
/** A square picture up to this size is an icon, or a code. */
const maxBadgeInches = 0.6;

/** Writes a picture's description, and keeps a place for its text. */
export function writePicture(found: FoundPicture, look: Look, output: Pick<Output, "add" | "picture">): void {
  const concealment = marksOf({ ...look, ink: undefined })?.concealment;
  const description = found.description?.replace(/\s+/g, " ").trim();
  const aside = { ...asideLook("Picture", { concealment }), link: look.link };
  if (description) output.add([{ text: " " }, shown(description, aside), { text: " " }]);
  // A reader does not see a hidden one, so the text lacks nothing. The text of a deleted one would read as valid.
  if (!concealment)
    output.picture({ ...pictureOf(look.isStruck ? { ...found, name: "" } : found), covers: look.covers });
}

export function pictureOf(found: FoundPicture): Picture {
  const { name, crop, width = found.height, height = found.width } = found;
  const { logoSquareInches, iconInches } = name ? limits.readable : limits.missing;
  const [short = Number.NaN, long = Number.NaN] = width && height ? [width, height].sort((a, b) => a - b) : [];
  const area = short * long;
  if (long <= iconInches || short <= maxRuleInches || width === 0 || height === 0) return { name, role: "ornament" };
  const isBadge = long <= maxBadgeInches && long < 1.2 * short;
  const isSmall = name ? area <= logoSquareInches && long <= maxLogoInches : !(area > logoSquareInches);
  const isLogo = isSmall && isCalledLogo(found);
  if (!name) return { name, role: isLogo || found.isDecorative ? "ornament" : "figure" };
  if (isBadge || (isLogo && long < minLetterheadInches)) return { name, role: "code" };
  if (isLogo) return { name, role: "code", isSmall, crop };
  return { name, role: area >= minScanSquareInches ? "scan" : "figure", isSmall, crop };
}

function isCalledLogo({ isInMargin, isDecorative, label, description }: FoundPicture): boolean {
  return (
    isInMargin || isDecorative || /(?<![a-z])(?:logo|icon|spacer|avatar)s?(?![a-z])/i.test(`${label} ${description}`)
  );
}

/** From how much is cut off each side, as shares of the whole. */
export function cropOf(cutOff: (side: keyof Shares) => number): Shares | undefined {
  const [left, top, right, bottom] = [cutOff("left"), cutOff("top"), cutOff("right"), cutOff("bottom")];
  return Math.max(left, top, right, bottom) > 0 ? { left, top, right: 1 - right, bottom: 1 - bottom } : undefined;
}

export function loseEmbedded(output: Output): void {
  output.lose("unreadContent", "The document holds embedded files or objects, which were not read.");
}
