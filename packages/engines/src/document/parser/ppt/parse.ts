import type { Chunk } from "../compound/chunks.ts";
import { colourAt, wideText } from "../compound/cursor.ts";
import type { OldDocument } from "../compound/old-document.ts";
import { art, OldShape, shapesOf } from "../compound/old-shape.ts";
import { storedPicture } from "../compound/stored-picture.ts";
import { required, type Streams } from "../compound/streams.ts";
import type { Output } from "../output.ts";
import { boxOf, type Shape, silent, writeShapes } from "../shapes.ts";
import { extensionsOf, PowerPointFile, types } from "./file.ts";
import { levelsIn } from "./formats.ts";
import { type Page, shapesOn } from "./shapes.ts";
import { SlideText } from "./text.ts";

/** A slide, a master or a page of notes. */
interface Entry {
  id: number;
  open(): Chunk | undefined;
  /** The texts of its placeholders. */
  texts: Chunk[][];
}

const lists = { slides: 0, masters: 1, notes: 2 };
/** What a slide takes from its master. */
const follows = { shapes: 1, colours: 2, ground: 4 };

export function openPpt(streams: Streams, password: string | undefined): OldDocument {
  const file = new PowerPointFile(streams, password);
  const drawings = file.document.child(types.drawings)?.children[0];
  return {
    write: (output) => new Presentation(file, output).write(),
    extract: (name) => storedPicture(drawings, name, (offset) => file.pictureAt(offset)),
  };
}

class Presentation {
  readonly #file: PowerPointFile;
  readonly #shared: Pick<Page, "output" | "fonts" | "links">;
  readonly #masters: Map<number, Chunk | undefined>;
  readonly #notes: Map<number, Entry>;
  /** A master's words are written only with the first slide that shows them. */
  readonly #shownMasters = new Set<Chunk | undefined>();

  constructor(file: PowerPointFile, output: Output) {
    const { document } = file;
    const fonts = document.child(types.environment)?.child(types.fonts)?.all(types.font) ?? [];
    const links = document.child(types.externals)?.all(types.link) ?? [];
    this.#file = file;
    this.#shared = {
      output,
      fonts: fonts.map(({ data }) => wideText(data.subarray(0, 64))),
      links: new Map(links.map((link) => [link.child(types.linkId)?.data.readUInt32LE(0), stringIn(link, 1)])),
    };
    this.#masters = new Map(this.#entries("masters").map(({ id, open }) => [id, open()]));
    this.#notes = new Map(this.#entries("notes").map((entry) => [entry.id, entry]));
  }

  write(): void {
    const slides = this.#entries("slides");
    for (const number of this.#shared.output.wantedPages(slides.length, "slide")) {
      const { open, texts } = required(slides[number - 1]);
      const slide = open();
      const isHidden = (slide?.child(types.showFacts)?.data[10] ?? 0) & 4;
      this.#shared.output.startPage(number, `Slide ${number}${isHidden ? " (hidden)" : ""}`);
      if (slide) this.#writeSlide(slide, texts);
      else this.#shared.output.lostPage(number);
    }
  }

  #writeSlide(slide: Chunk, texts: Chunk[][]): void {
    const { output } = this.#shared;
    const facts = required(slide.child(types.slideFacts)).data;
    const master = this.#masterOf(slide);
    const sourceOf = (bit: number): Chunk | undefined => (facts.readUInt8(20) & bit ? master : slide);
    const scheme = sourceOf(follows.colours)?.child(types.colours, 1)?.data;
    const styles = (this.#masterOf(master) ?? master)?.all(types.masterStyle) ?? [];
    const page: Page = {
      ...this.#shared,
      colours: scheme ? Array.from({ length: 8 }, (_, at) => colourAt(scheme, 4 * at)) : [],
      levels: new Map(styles.map((style) => [style.instance, levelsIn(style)])),
      outline: texts.map((chunks) => new SlideText(chunks)),
    };

    // Some programs export each slide as its own background.
    const picture = sourceOf(follows.ground) === slide ? groundShapeOf(slide)?.picture() : undefined;
    if (picture) output.picture({ name: picture.name, role: "scan" });
    const size = required(this.#file.document.child(types.size)).data;
    writeShapes(
      [...(sourceOf(follows.shapes) === slide ? [] : this.#backdropOf(master, page)), ...shapesIn(slide, page)],
      {
        ground: groundShapeOf(sourceOf(follows.ground))?.plainColour(page.colours),
        box: boxOf(0, 0, size.readInt32LE(0), size.readInt32LE(4)),
      },
    );
    output.paragraph(stringIn(slide.child(types.margins), 2) ?? "");

    const notes = this.#notes.get(facts.readUInt32LE(16));
    const outline = notes?.texts.map((chunks) => new SlideText(chunks)) ?? [];
    const said = shapesIn(notes?.open(), { ...page, outline, colours: [] }).filter(({ write }) => write);
    if (said.length > 0) output.paragraph("Speaker notes", 3);
    for (const { write } of said) write?.({});
    const comments = extensionsOf(slide).filter(({ type }) => type === types.comment);
    if (comments.length > 0) output.paragraph("Comments", 3);
    for (const comment of comments) output.paragraph(stringIn(comment, 1) ?? "");
  }

  #backdropOf(master: Chunk | undefined, page: Page): Shape[] {
    const shapes = shapesIn(master, { ...page, outline: [], isMaster: true });
    if (this.#shownMasters.has(master)) return shapes.map(silent);
    this.#shownMasters.add(master);
    return shapes;
  }

  /** The master of title slides has a master too. */
  #masterOf(page: Chunk | undefined): Chunk | undefined {
    return this.#masters.get(page?.child(types.slideFacts)?.data.readUInt32LE(12) || -1);
  }

  #entries(name: keyof typeof lists): Entry[] {
    const entries: Entry[] = [];
    for (const chunk of this.#file.document.child(types.list, lists[name])?.children ?? []) {
      const { type, data } = chunk;
      if (type === types.listEntry)
        entries.push({ id: data.readUInt32LE(12), open: () => this.#file.object(data.readUInt32LE(0)), texts: [] });
      else if (type === types.textStart) entries.at(-1)?.texts.push([chunk]);
      else entries.at(-1)?.texts.at(-1)?.push(chunk);
    }
    return entries;
  }
}

function drawingOf(page: Chunk | undefined): Chunk | undefined {
  return page?.child(types.drawing)?.child(art.drawing);
}

function shapesIn(chunk: Chunk | undefined, page: Page): Shape[] {
  return shapesOn(shapesOf(drawingOf(chunk)), page);
}

function groundShapeOf(page: Chunk | undefined): OldShape | undefined {
  const chunk = drawingOf(page)?.child(art.shape);
  return chunk && new OldShape(chunk);
}

function stringIn(owner: Chunk | undefined, instance: number): string | undefined {
  return wideText(owner?.child(types.string, instance)?.data);
}
