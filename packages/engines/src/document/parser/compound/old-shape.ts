// The drawings of the old Office formats, which Microsoft calls OfficeArt.
import type { Colour } from "../../../writer/colour.ts";
import { bomb } from "../faults.ts";
import { cropOf, type FoundPicture } from "../pictures.ts";
import type { Fill } from "../shapes.ts";
import type { Chunk } from "./chunks.ts";
import { Cursor, wideText } from "./cursor.ts";

export const art = {
  store: 0xf001,
  drawing: 0xf002,
  group: 0xf003,
  shape: 0xf004,
  storeEntry: 0xf007,
  groupFrame: 0xf009,
  identity: 0xf00a,
  options: 0xf00b,
  text: 0xf00d,
  placeInGroup: 0xf00f,
  place: 0xf010,
  hostData: 0xf011,
  moreOptions: 0xf122,
};

const options = {
  textBox: 0x80,
  wordArt: 0xc0,
  top: 0x100,
  bottom: 0x101,
  left: 0x102,
  right: 0x103,
  picture: 0x104,
  address: 0x105,
  fillType: 0x180,
  fillColour: 0x181,
  opacity: 0x182,
  fillPicture: 0x186,
  fillFlags: 0x1bf,
  name: 0x380,
  description: 0x381,
  table: 0x39f,
  flags: 0x3bf,
};
type Option = keyof typeof options;

/** Fractions are in 65,536ths. */
const whole = 0x10000;
const maxDepth = 100;
/** A rectangle, one with round corners, and a text box. */
const boxKinds = [1, 2, 202];
const [pictureKind, pictureFill] = [75, 3];

export class OldShape {
  readonly chunk: Chunk;
  /** Those of a group. */
  readonly members: OldShape[];
  readonly #options = new Map<number, { value: number; bytes?: Buffer }>();

  /** Takes a shape or a group, whose first shape stands for it. */
  constructor(chunk: Chunk, depth = 0) {
    if (depth > maxDepth) throw bomb(`nests its shapes more than ${maxDepth} deep`);
    const [first = chunk, ...members] = chunk.type === art.group ? chunk.children : [];
    this.chunk = first;
    this.members = members.map((member) => new OldShape(member, depth + 1));
    for (const { data, instance: count } of [...first.all(art.options), ...first.all(art.moreOptions)]) {
      const cursor = new Cursor(data);
      // The long values follow the list of all.
      for (const [id, value] of cursor.many(count, () => [cursor.uint(2), cursor.uint(4)] as const)) {
        const bytes = id & 0x8000 ? cursor.bytes(Math.min(value, cursor.left)) : undefined;
        this.#options.set(id & 0x3fff, { value, bytes });
      }
    }
  }

  get id(): number | undefined {
    return this.chunk.child(art.identity)?.data.readUInt32LE(0);
  }

  get isHidden(): boolean {
    return this.#flag("flags", 0x2) === true;
  }

  /** Itself, or all the shapes in it. */
  get leaves(): OldShape[] {
    return this.members.length > 0 ? this.members.flatMap(({ leaves }) => leaves) : [this];
  }

  number(name: Option): number | undefined {
    return this.#options.get(options[name])?.value;
  }

  text(name: Option): string | undefined {
    return wideText(this.#options.get(options[name])?.bytes);
  }

  /** `scheme` has the colours that a slide refers to by number. */
  fill(scheme: readonly Colour[] = []): Fill {
    const kind = this.chunk.child(art.identity)?.instance ?? 0;
    if (kind === pictureKind) return "mixed";
    if (!(this.#flag("fillFlags", 0x10) ?? this.number("fillColour") !== undefined)) return "none";
    return boxKinds.includes(kind) ? (this.plainColour(scheme) ?? "mixed") : "mixed";
  }

  plainColour(scheme: readonly Colour[]): Colour | undefined {
    if (this.number("fillType") || (this.number("opacity") ?? whole) < whole) return undefined;
    const value = this.number("fillColour") ?? 0xffffff;
    const [red = 0, green = 0, blue = 0, source = 0] = [0, 8, 16, 24].map((shift) => (value >>> shift) & 255);
    return source & 0x8 ? scheme[red] : source & 0x11 ? undefined : (red << 16) | (green << 8) | blue;
  }

  /** Its name is its number in the document's store. */
  picture(): FoundPicture | undefined {
    const number = this.number("picture") ?? (this.number("fillType") === pictureFill ? this.number("fillPicture") : 0);
    if (!number && !this.text("address")) return undefined;
    const crop = cropOf((side) => ((this.number(side) ?? 0) | 0) / whole);
    return { name: number ? `${number}` : "", description: this.text("description"), label: this.text("name"), crop };
  }

  /** A flag counts only where the one 16 bits above it says so. */
  #flag(name: Option, bit: number): boolean | undefined {
    const flags = this.number(name) ?? 0;
    return flags & (bit << 16) ? (flags & bit) !== 0 : undefined;
  }
}

/** From the back to the front. */
export function shapesOf(drawing: Chunk | undefined): OldShape[] {
  const all = drawing?.child(art.group);
  return all ? new OldShape(all).members : [];
}
