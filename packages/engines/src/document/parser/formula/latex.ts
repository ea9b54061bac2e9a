// LaTeX as both kinds of equation are written in it. Letters and signs stay as they are, since a model reads "α ≤ β".

const commands: Record<string, string> = {
  "∑": "sum",
  "∏": "prod",
  "∐": "coprod",
  "∫": "int",
  "∬": "iint",
  "∭": "iiint",
  "∮": "oint",
  "⋃": "bigcup",
  "⋂": "bigcap",
  "\\": "backslash",
  "~": "sim",
  "^": "wedge",
};

const accents = new Map(
  Object.entries({
    hat: "^ˆ\u0302",
    check: "ˇ\u030c",
    tilde: "~˜\u0303",
    acute: "´\u0301",
    grave: "`\u0300",
    dot: "˙\u0307",
    ddot: "¨\u0308",
    dddot: "\u20db",
    breve: "˘\u0306",
    overline: "¯‾\u0304\u0305",
    underline: "_\u0332",
    vec: "→\u20d7\u20d1",
    overbrace: "⏞",
    underbrace: "⏟",
  }).flatMap(([name, signs]) => [...signs].map((sign) => [sign, name])),
);

const functions = /^(?:arc(?:sin|cos|tan)|(?:sin|cos|tan|cot)h?|sec|csc|log|ln|lg|exp|lim|min|max|sup|inf|det|gcd)$/;

export function symbols(text: string): string {
  if (functions.test(text)) return `\\${text} `;
  return text
    .replace(/[\u2061-\u2064\u200b]/g, "")
    .replace(/[\u{1d400}-\u{1d7ff}]/gu, (letter) => letter.normalize("NFKC"))
    .replace(/[{}$%#&_\\~^∑∏∐∫∬∭∮⋃⋂]/g, (sign) => (commands[sign] ? `\\${commands[sign]} ` : `\\${sign}`));
}

export function words(text: string): string {
  return text.trim() ? `\\text{${symbols(text)}}` : text;
}

export function command(name: string, ...parts: string[]): string {
  return `\\${name}${parts.map((part) => `{${part.trim()}}`).join("")}`;
}

export function scripts(base: string, below: string, above: string): string {
  const script = (sign: string, latex: string): string => latex && sign + (latex.length === 1 ? latex : `{${latex}}`);
  // A bracket's power is that of all that it closes, and a number's is that of all its digits.
  const isWhole = /^(?:.|[\d.]+|\\[a-z]+|\([^()]*\)|\[[^[\]]*\])$/iu.test(base.trim());
  return (isWhole ? base.trim() : `{${base.trim()}}`) + script("_", below.trim()) + script("^", above.trim());
}

export function root(radicand: string, degree: string): string {
  return command(degree.trim() ? `sqrt[${degree.trim()}]` : "sqrt", radicand);
}

/** Something with a sign above or below it. */
export function accented(base: string, sign: string, side: "overset" | "underset"): string {
  const name = accents.get(sign.trim());
  return name
    ? command(side === "underset" && name === "overline" ? "underline" : name, base)
    : command(side, symbols(sign), base);
}

export function isAccent(sign: string): boolean {
  return accents.has(sign.trim());
}

export function matrix(rows: string[][]): string {
  return `\\begin{matrix}${rows.map((cells) => cells.join(" & ")).join(" \\\\ ")}\\end{matrix}`;
}

/** Pieces in a row. `x^2` before `3` would read as `x^23`. */
export function inRow(pieces: string[]): string {
  return pieces
    .map((piece, at) =>
      /^[\p{L}\p{N}]/u.test(piece) && /[_^].$/.test(pieces[at - 1]?.slice(-2) ?? "") ? ` ${piece}` : piece,
    )
    .join("");
}
