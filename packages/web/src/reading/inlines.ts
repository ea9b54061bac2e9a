/** The marks of a document's text that change what it means. All others show as they are written. */
export type Inline = string | { mark: "struck" | "inserted" | "hidden" | "redacted"; inlines: Inline[] };

// Each mark is bounded, so that one which never closes does not cost the whole text.
const inside = String.raw`(?:\\.|[^\\]){1,20000}?`;
const pattern = new RegExp(
  [
    String.raw`\\(?<escaped>[!-/:-@[-\x60{-~])`,
    // Code and formulas have no escapes.
    String.raw`\x60[^\x60\n]{1,2000}\x60|\$[^$\n~]{0,200}\\[a-z{][^$\n]{0,2000}\$`,
    `~~(?<struck>${inside})~~`,
    `<ins>(?<inserted>${inside})</ins>`,
    String.raw`\[Hidden: (?<hidden>(?:\\.|\[[^[\]\\]*\]|[^\\[\]]){1,20000})\]`,
    String.raw`\[Redacted\](?<redacted>)`,
  ].join("|"),
  "gs",
);
const marks = ["struck", "inserted", "hidden", "redacted"] as const;

export function inlinesOf(markdown: string): Inline[] {
  const inlines: Inline[] = [];
  let at = 0;
  for (const { 0: whole, index, groups = {} } of markdown.matchAll(pattern)) {
    const mark = marks.find((name) => groups[name] !== undefined);
    const found = mark ? { mark, inlines: inlinesOf(groups[mark] ?? "") } : (groups.escaped ?? whole);
    inlines.push(markdown.slice(at, index), found);
    at = index + whole.length;
  }
  return [...inlines, markdown.slice(at)].filter((inline) => inline !== "");
}
