import { Cursor } from "../compound/cursor.ts";
import { shown } from "../look.ts";
import { Counter } from "../numbering.ts";
import type { Level, List } from "../word-lists.ts";
import type { WordFile } from "./file.ts";
import { changed } from "./properties.ts";
import type { Styles } from "./styles.ts";

/** By their numbers, with the names that DOCX has for them. */
const formats = `decimal upperRoman lowerRoman upperLetter lowerLetter ordinal cardinalText - - - ideographDigital
  japaneseCounting aiueo iroha decimalFullWidth - - japaneseDigitalTenThousand decimalEnclosedCircle decimalFullWidth2
  aiueoFullWidth irohaFullWidth decimalZero bullet ganada chosung decimalEnclosedFullstop decimalEnclosedParen
  decimalEnclosedCircleChinese - ideographTraditional ideographZodiac - taiwaneseCounting ideographLegalTraditional
  taiwaneseCountingThousand taiwaneseDigital chineseCounting chineseLegalSimplified chineseCountingThousand - -
  koreanCounting - koreanDigital2 hebrew1 arabicAlpha hebrew2 arabicAbjad hindiVowels - hindiNumbers - thaiLetters
  thaiNumbers - - - russianLower russianUpper`.split(/\s+/);
const noFormat = 255;
const overrideFlags = { hasStart: 0x10, hasLevel: 0x20 };

/** A paragraph refers to one by its number, counted from 1. */
export function listsOf(file: WordFile, styles: Styles): List[] {
  const [defined, used] = [
    new Cursor(file.table("listDefinitions", { isOpenEnded: true })),
    new Cursor(file.table("lists")),
  ];
  if (!defined.left || !used.left) return [];
  const definitions = new Map(
    defined
      .many(defined.uint(2), () => defined.bytes(28))
      .map((head) => {
        const levels = defined.many(head.readUInt8(26) & 1 ? 1 : 9, () => levelIn(defined, styles));
        return [head.readUInt32LE(0), { levels, counter: new Counter() }];
      }),
  );
  return used
    .many(used.uint(4), () => used.bytes(16))
    .map((head) => {
      const { levels = [], counter = new Counter() } = definitions.get(head.readUInt32LE(0)) ?? {};
      const list: List = { levels: [...levels], counter, restarts: new Map() };
      used.at += 4;
      for (let left = head.readUInt8(12); left > 0; left--) {
        const [start, flags] = [used.uint(4), used.uint(4)];
        const level = flags & overrideFlags.hasLevel ? levelIn(used, styles) : undefined;
        if (level) list.levels[flags & 15] = level;
        if (flags & overrideFlags.hasStart) list.restarts.set(flags & 15, level?.start ?? start);
      }
      return list;
    });
}

function levelIn(cursor: Cursor, styles: Styles): Level {
  const head = cursor.bytes(28);
  const [number, flags] = [head.readUInt8(4), head.readUInt8(5)];
  cursor.at += head.readUInt8(25);
  const [type, pattern] = [changed({}, cursor.bytes(head.readUInt8(24))), cursor.text()];
  const format = number === noFormat ? "none" : formats[number];
  return {
    start: head.readInt32LE(0),
    keepsCount: (flags & 8) !== 0 && head.readUInt8(26) === 0,
    format,
    // A level's number stands as the character with its depth as a code.
    pattern:
      format === "bullet"
        ? shown(pattern, styles.lookOf(type, {})).text
        : pattern.replace(/[^\t-\uffff]/g, (depth) => `%${depth.charCodeAt(0) + 1}`),
    isLegal: (flags & 4) !== 0,
  };
}
