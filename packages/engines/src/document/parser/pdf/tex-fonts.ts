// TeX's fonts of mathematics have fixed codes, and names for their glyphs that are in no standard list.

/** Signs that follow each other from a first code. A space is a piece of a larger sign, and says nothing by itself. */
const fonts: [name: RegExp, signs: Record<number, string>][] = [
  [
    /^(?:CMEX|LMMathExtension)/,
    {
      0: "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\()[]    {}          ⟨⟩",
      70: "⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√  ‖↑↓    ",
      63723: "(  [  {    )  ]  }  ",
    },
  ],
  [/^(?:CMB?SY|LMMathSymbols)/, { 48: "′∞∈∋△▽\u0338 ∀∃¬∅ℜℑ⊤⊥", 98: "⌊⌋⌈⌉{}⟨⟩|‖" }],
  [/^(?:CMMI|LMMathItalic)/, { 15: "ϵ", 34: "εϑϖϱςφ", 44: "  ▷◁", 63: "⋆", 96: "ℓ" }],
  [/^MSAM/, { 3: "□■", 46: "≲", 38: "≳", 54: "⩽", 62: "⩾", 88: "✓", 92: "∠∡∢" }],
  [/^MSBM/, { 40: "⊊⊋", 45: "∤", 63: "∅∄", 126: "ℏ" }],
];

const tables = fonts.map(([name, signs]) => {
  const entries = Object.entries(signs).flatMap(([first, row]) =>
    [...row].map((sign, index) => [Number(first) + index, sign.trim()] as const),
  );
  return { name, signs: new Map(entries) };
});

export function texSignsOf(fontName: string): Map<number, string> | undefined {
  return tables.find(({ name }) => name.test(fontName))?.signs;
}
