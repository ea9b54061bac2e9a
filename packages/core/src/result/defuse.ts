/** Whatever a reader may take for the start of a line, and the blanks and invisible marks that may follow it. */
const lineStart = String.raw`(?<=^|[\n\v\f\r\u0085\u2028\u2029])(?:[\t\p{Zs}]|\p{Cf})*`;

/** Gives a function that puts a backslash, Markdown's escape, before `opening` wherever a line begins with it. */
export function defuser(opening: string): (text: string) => string {
  const pattern = new RegExp(`${lineStart}(?=${opening})`, "giu");
  return (text) => text.replace(pattern, "$&\\");
}
