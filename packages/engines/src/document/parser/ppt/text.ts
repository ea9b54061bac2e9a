import type { Colour } from "../../../writer/colour.ts";
import type { Chunk } from "../compound/chunks.ts";
import { hidden, type Look, maxUnseenPoints, positionOf, shown, shownWithSymbols } from "../look.ts";
import { bulletMarker, depthOf, SlideCounter } from "../numbering.ts";
import type { Output } from "../output.ts";
import { symbolFontOf } from "../symbols.ts";
import { types } from "./file.ts";
import { formatsIn, type Numbering, type ParagraphFormat, type RunFormat } from "./formats.ts";

/** What the text of a slide refers to. */
export interface Setting {
  output: Output;
  fonts: (string | undefined)[];
  /** By their ids. */
  links: Map<number | undefined, string | undefined>;
  colours: Colour[];
  /** By the kind of text. */
  levels: Map<number, ParagraphFormat[]>;
}

const kinds = { title: 0, body: 1, middleTitle: 6 };
/** In percent of the type's size. */
const minShift = 5;
const hasBullet = 0x1;
/** By their numbers, with the names that PPTX has for them. */
const schemes = `alphaLcPeriod alphaUcPeriod arabicParenR arabicPeriod romanLcParenBoth romanLcParenR romanLcPeriod
  romanUcPeriod alphaLcParenBoth alphaLcParenR alphaUcParenBoth alphaUcParenR arabicParenBoth arabicPlain
  romanUcParenBoth romanUcParenR ea1ChsPlain ea1ChsPeriod circleNumDbPlain circleNumWdWhitePlain circleNumWdBlackPlain
  ea1ChtPlain ea1ChtPeriod arabic1Minus arabic2Minus hebrew2Minus ea1JpnKorPlain ea1JpnKorPeriod arabicDbPlain
  arabicDbPeriod`.split(/\s+/);

/** A text is its kind, its characters, their formats and their links, one after the other. */
export class SlideText {
  readonly text: string;
  readonly #chunks: Chunk[];
  readonly #kind: number;

  constructor(chunks: Chunk[]) {
    this.#chunks = chunks;
    this.#kind = this.#find(types.textStart)?.data.readUInt32LE(0) ?? -1;
    this.text =
      this.#find(types.wideText)?.data.toString("utf16le") ??
      this.#find(types.narrowText)?.data.toString("latin1") ??
      "";
  }

  get isTitle(): boolean {
    return this.#kind === kinds.title || this.#kind === kinds.middleTitle;
  }

  write(setting: Setting, outer: Look, numberings: Numbering[] = []): void {
    const { output, fonts, levels } = setting;
    const { paragraphs, runs } = formatsIn(this.#find(types.runs), this.text.length);
    const links = this.#links(setting);
    const cuts = [...runs, ...links, ...links.map(({ start }) => ({ end: start }))].map(({ end }) => end);
    const counter = new SlideCounter();
    const runAt = (place: number): RunFormat | undefined => runs.find(({ end }) => end > place);
    for (const { 0: words, index: start } of this.text.matchAll(/[^\r]*\S[^\r]*/g)) {
      const own = paragraphs.find(({ end }) => end > start);
      const depth = depthOf(own?.depth);
      // Halves and quarters of a slide take after its body.
      const inherited = [this.#kind, this.#kind > kinds.middleTitle ? kinds.body : -1].map(
        (kind) => levels.get(kind)?.[depth],
      );
      const isItem =
        ([own, ...inherited].find((format) => format && format.mask & hasBullet)?.bulletFlags ?? 0) & hasBullet;
      const { isNumbered, scheme = 0x1_0003 } = numberings[((runAt(start)?.flags ?? 0) >> 10) & 15] ?? {};
      const number = counter.next(
        depth,
        isItem && isNumbered ? (schemes[scheme & 0xffff] ?? "arabicPeriod") : undefined,
        scheme >>> 16,
      );
      const bullet = shown(String.fromCharCode(own?.bullet ?? 0), {
        symbolFont: symbolFontOf(fonts[own?.bulletFont ?? -1]),
      });
      if (this.isTitle) output.heading(2);
      else if (isItem) output.item(depth, number ?? bulletMarker(bullet.text));

      const end = start + words.length;
      const starts = [...new Set([start, ...cuts.filter((cut) => cut > start && cut < end)])].sort((a, b) => a - b);
      for (const [at, from] of starts.entries()) {
        const link = links.find((one) => one.start <= from && from < one.end)?.address;
        const look = { ...outer, ...lookOf(runAt(from), setting), ...(link && { link, ink: undefined }) };
        output.add(
          shownWithSymbols(this.text.slice(from, starts[at + 1] ?? end), look, fonts[runAt(from)?.symbolFont ?? -1]),
        );
      }
      output.endParagraph({ isLast: true });
    }
  }

  #links({ links }: Setting): { start: number; end: number; address?: string }[] {
    return this.#chunks.flatMap(({ type, data }, at) =>
      type === types.linkedRange
        ? { start: data.readUInt32LE(0), end: data.readUInt32LE(4), address: links.get(linkIdIn(this.#chunks[at - 1])) }
        : [],
    );
  }

  #find(wanted: number): Chunk | undefined {
    return this.#chunks.find(({ type }) => type === wanted);
  }
}

export function linkIdIn(click: Chunk | undefined): number | undefined {
  return click?.child(types.clickFacts)?.data.readUInt32LE(4);
}

function lookOf(format: RunFormat | undefined, { fonts, colours }: Setting): Look {
  const { font = -1, size = Infinity, ink, shift = 0 } = format ?? {};
  const [red = 0, green = 0, blue = 0, source = 0] = [0, 8, 16, 24].map((bits) => ((ink ?? 0) >>> bits) & 255);
  return {
    position: positionOf((shift << 16) >> 16, minShift),
    ink: ink === undefined ? undefined : source === 0xfe ? (red << 16) | (green << 8) | blue : colours[source],
    symbolFont: symbolFontOf(fonts[font]),
    ...(size <= maxUnseenPoints && hidden),
  };
}
