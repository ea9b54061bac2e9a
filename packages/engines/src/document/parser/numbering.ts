/** Counts the items of a list and its sub-lists. */
export class Counter {
  readonly #counts: (number | undefined)[] = [];

  /** The numbers of the next item at a depth, and of those above it. `restart` is a number of the item's own. */
  next(
    depth: number,
    levels: readonly ({ start?: number; keepsCount?: boolean } | undefined)[],
    restart?: number,
  ): number[] {
    const counts = this.#counts;
    for (let below = depth + 1; below < counts.length; below++)
      if (!levels[below]?.keepsCount) counts[below] = undefined;
    counts[depth] = restart ?? (counts[depth] ?? (levels[depth]?.start ?? 1) - 1) + 1;
    return Array.from({ length: depth + 1 }, (_, at) => (counts[at] ??= levels[at]?.start ?? 1));
  }
}

const schemeEndings = Object.entries({ ParenBoth: "(#)", ParenR: "#)", Period: "#.", Minus: "#-", Plain: "#" });

/** On a slide, a list starts again wherever its kind of number changes, or something else comes between. */
export class SlideCounter {
  readonly #counter = new Counter();
  readonly #levels: { start: number; scheme?: string }[] = [];

  /** The marker of the next paragraph, if it has a `scheme`, such as `romanLcParenR`. */
  next(depth: number, scheme: string | undefined, start = 1): string | undefined {
    const before = this.#levels[depth];
    this.#levels[depth] = { start, scheme };
    const isContinued = before?.scheme === scheme && before?.start === start;
    const count = this.#counter.next(depth, this.#levels, isContinued ? undefined : start).at(-1) ?? 1;
    const [ending = "", frame = "#."] = schemeEndings.find(([name]) => scheme?.endsWith(name)) ?? [];
    return scheme && frame.replace("#", spell(count, scheme.slice(0, scheme.length - ending.length)));
  }
}

/** From 0 to 9, whatever a file says. */
export function depthOf(given = 0): number {
  return Math.min(Math.max(Math.floor(given), 0), 9);
}

/** A bullet says nothing, unless it is a box or a tick. */
export function bulletMarker(bullet: string): string {
  return /^[☐☑☒✓✔✗✘]$/.test(bullet) ? `- ${bullet}` : "-";
}

type Speller = (count: number) => string;

/** After the last letter comes the first one twice, as in Word. */
const letters =
  (alphabet: string): Speller =>
  (count) =>
    alphabet.charAt((count - 1) % alphabet.length).repeat(Math.ceil(count / alphabet.length));

const digits =
  (all: string): Speller =>
  (count) =>
    String(count).replace(/\d/g, (digit) => all.charAt(Number(digit)));
const digitsFrom = (zero: string): Speller =>
  digits(String.fromCharCode(...Array.from({ length: 10 }, (_, n) => zero.charCodeAt(0) + n)));

/** Signs from the greatest to the least. */
function additive(signs: string[], values: number[]): Speller {
  const spell: Speller = (count) => {
    const at = values.findIndex((value) => value <= count);
    return at < 0 ? "" : signs[at] + spell(count - (values[at] ?? count));
  };
  return spell;
}

/** A digit and a unit for each place. Chinese marks a gap with a zero, and says "one hundred" where Japanese does not. */
const counting =
  (all: string, units: string, isChinese: boolean): Speller =>
  (count) => {
    const places = [...String(count)].map((digit, at, { length }) => {
      const unit = units.charAt(length - at - 2);
      const isImplied = digit === "1" && unit && (!isChinese || (count < 20 && unit === "十"));
      return digit === "0" ? "0" : (isImplied ? "" : all.charAt(Number(digit))) + unit;
    });
    return places
      .join("")
      .replace(/0+$/, "")
      .replace(/0+/g, isChinese ? "零" : "");
  };

const enclosed =
  (first: string): Speller =>
  (count) =>
    count <= 20 ? String.fromCharCode(first.charCodeAt(0) + count - 1) : `${count}`;
const upper =
  (spell: Speller): Speller =>
  (count) =>
    spell(count).toUpperCase();

const roman = additive(
  "m cm d cd c xc l xl x ix v iv i".split(" "),
  [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1],
);
const hebrew = additive(
  "ת ש ר ק צ פ ע ס נ מ ל כ יט יח יז טז טו י ט ח ז ו ה ד ג ב א".split(" "),
  [400, 300, 200, 100, 90, 80, 70, 60, 50, 40, 30, 20, 19, 18, 17, 16, 15, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1],
);
const latin = letters("abcdefghijklmnopqrstuvwxyz");
const russian = letters("абвгдежзиклмнопрстуфхцчшщыэюя");
const greek = letters("αβγδεζηθικλμνξοπρστυφχψω");
const hanDigits = "〇一二三四五六七八九";

const ordinalEndings: Record<string, string> = { one: "st", two: "nd", few: "rd", other: "th" };
const smallWords =
  "Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen Twenty".split(
    " ",
  );

/** Each by its names in Word, PowerPoint and CSS. OpenDocument and HTML name a format by its first numbers. */
const formats: [names: string, spell: Speller][] = [
  ["a lowerLetter alphaLc lower-alpha lower-latin", latin],
  ["A upperLetter alphaUc upper-alpha upper-latin", upper(latin)],
  ["i lowerRoman romanLc lower-roman", roman],
  ["I upperRoman romanUc upper-roman", upper(roman)],
  ["01 decimalZero decimal-leading-zero", (count) => String(count).padStart(2, "0")],
  [
    "1st ordinal",
    (count) => `${count}${ordinalEndings[new Intl.PluralRules("en", { type: "ordinal" }).select(count)]}`,
  ],
  ["One cardinalText", (count) => smallWords[count] ?? `${count}`],
  ["а russianLower", russian],
  ["А russianUpper", upper(russian)],
  ["α lower-greek", greek],
  ["Α", upper(greek)],
  [
    "一 chineseCounting chineseCountingThousand taiwaneseCounting taiwaneseCountingThousand ea1Chs ea1Cht cjk-ideographic simp-chinese-informal trad-chinese-informal",
    counting(hanDigits, "十百千", true),
  ],
  ["japaneseCounting japanese-informal", counting(hanDigits, "十百千", false)],
  ["壹 chineseLegalSimplified simp-chinese-formal", counting("零壹贰叁肆伍陆柒捌玖", "拾佰仟", true)],
  ["ideographLegalTraditional trad-chinese-formal", counting("零壹貳參肆伍陸柒捌玖", "拾佰仟", true)],
  ["일 koreanCounting korean-hangul-formal", counting("영일이삼사오육칠팔구", "십백천", false)],
  [
    "ideographDigital taiwaneseDigital japaneseDigitalTenThousand koreanDigital2 ea1JpnKor cjk-decimal",
    digits(hanDigits),
  ],
  ["甲 ideographTraditional cjk-heavenly-stem", letters("甲乙丙丁戊己庚辛壬癸")],
  ["子 ideographZodiac cjk-earthly-branch", letters("子丑寅卯辰巳午未申酉戌亥")],
  [
    "ア ｱ aiueo aiueoFullWidth katakana",
    letters("アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン"),
  ],
  [
    "イ ｲ iroha irohaFullWidth katakana-iroha",
    letters("イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス"),
  ],
  ["가 ganada hangul", letters("가나다라마바사아자차카타파하")],
  ["ㄱ chosung hangul-consonant", letters("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ")],
  ["hebrew hebrew1", hebrew],
  ["א hebrew2", letters("אבגדהוזחטיכלמנסעפצקרשת")],
  ["أ arabicAlpha arabic1", letters("أبتثجحخدذرزسشصضطظعغفقكلمنهوي")],
  ["arabicAbjad arabic2", letters("أبجدهوزحطيكلمنسعفصقرشتثخذضظغ")],
  ["ก thaiLetters thaiAlpha", letters("กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ")],
  ["hindiVowels hindiAlpha", letters("कखगघङचछजझञटठडढणतथदधनपफबभमयरलवशषसह")],
  ["① decimalEnclosedCircle decimalEnclosedCircleChinese circleNumDb circleNumWdWhite circleNumWdBlack", enclosed("①")],
  ["decimalEnclosedParen", enclosed("⑴")],
  ["decimalEnclosedFullstop", enclosed("⒈")],
  ["１ decimalFullWidth decimalFullWidth2 arabicDb", digitsFrom("０")],
  ["١ arabic-indic", digitsFrom("٠")],
  ["۱ persian", digitsFrom("۰")],
  ["१ hindiNumbers hindiNum devanagari", digitsFrom("०")],
  ["thaiNumbers thaiNum thai", digitsFrom("๐")],
];

const spellers = new Map(formats.flatMap(([names, spell]) => names.split(" ").map((name) => [name, spell] as const)));

/** A contract refers to its "clause 4(b)". A format that we do not know gives digits. */
export function spell(count: number, format = ""): string {
  const speller = Number.isInteger(count) && count >= 1 && count < 4000 && spellers.get(format.replace(/,.*/, ""));
  return speller ? speller(count) : String(count);
}
