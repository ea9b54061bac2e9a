import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { box, grid, line, lines, pdfOf, rule, typed } from "../support/documents/pdf.ts";
import { readDocument, textOf } from "../support/documents/read.ts";
import { needShared, sharedPath } from "../support/shared.ts";

const read = (...parts) => textOf(pdfOf([parts.join("")]));
const markdown = ([head, ...rows]) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
/** Cells with their left ends at `xs`, and a row to every 16 points. */
const drawn = (rows, xs, top = 100) =>
  rows.flatMap((row, down) => row.map((cell, across) => cell && typed(cell, xs[across], top + 16 * down))).join("");
const rowEdges = (count, top = 100) => Array.from({ length: count + 1 }, (_, row) => top - 11 + 16 * row);

describe("rules and fills part cells that all but touch", () => {
  const rows = [
    ["Bed", "May", "Jun"],
    ["Top", "", "340"],
    ["Low", "210", ""],
  ];
  const [xs, ys] = [[71, 91, 111, 131], rowEdges(3)];
  const shaded = ys
    .slice(0, -1)
    .flatMap((y, row) =>
      xs.slice(0, -1).map((x, column) => box(x, y, 20, 16, (row + column) % 2 ? "0.9 0.9 0.9" : "0.8 0.9 1")),
    );
  test.for([
    ["a grid", grid(xs, ys)],
    [
      "a grid with open sides",
      [...ys.map((y) => rule(71, y, 131)), ...[91, 111].map((x) => rule(x, ys[0], x, ys[3]))].join(""),
    ],
    ["shading", shaded.join("")],
  ])("%s", async ([, ruling]) => {
    expect(await read(ruling, drawn(rows, [72, 92, 112]))).toBe(markdown(rows));
  });
});

describe("a wrapped cell stays in its row", () => {
  const rows = [
    ["Item", "Description", "Price"],
    ["Bench", "Oak with iron legs, Oiled", "180"],
    ["Pot", "Clay with a Saucer", "7"],
  ];
  const page = (drop) =>
    drawn([rows[0]], [72, 130, 260]) +
    [
      typed("Bench", 72, 120 + drop),
      typed("Oak with iron legs,", 130, 120),
      typed("Oiled", 130, 132),
      typed("180", 260, 120 + drop),
    ].join("") +
    [
      typed("Pot", 72, 152 + drop),
      typed("Clay with a", 130, 152),
      typed("Saucer", 130, 164),
      typed("7", 260, 152 + drop),
    ].join("");
  test.for([
    ["top", 0],
    ["middle", 6],
    ["bottom", 12],
  ])("beside cells at its %s, with rules and without", async ([, drop]) => {
    const ruled = grid([70, 126, 256, 300], [88, 107, 139, 171]) + page(drop);
    expect([await read(ruled), await read(page(drop))]).toEqual([markdown(rows), markdown(rows)]);
  });
});

describe("a merged cell has its value in each place", () => {
  const expected = markdown([
    ["Plot", "Harvest", "Harvest"],
    ["Plot", "May", "June"],
    ["East", "12", "14"],
    ["West", "13", "15"],
  ]);
  const words =
    drawn(
      [
        ["", "May", "June"],
        ["East", "12", "14"],
        ["West", "13", "15"],
      ],
      [72, 132, 192],
      116,
    ) + typed("Harvest", 153, 100);
  test("in a grid, whose title and note are prose", async () => {
    const ruling = [
      grid([70, 250], [73, 89, 121, 137, 153, 169]),
      rule(130, 105, 250),
      rule(130, 89, 130, 153),
      rule(190, 105, 190, 153),
    ];
    const text = await read(
      ...ruling,
      typed("Beans by weight", 110, 84),
      words,
      typed("Plot", 72, 108),
      typed("All of them weighed when dry", 72, 164),
    );
    expect(text).toBe(`Beans by weight\n\n${expected}\n\nAll of them weighed when dry`);
  });

  test("under level rules alone", async () => {
    expect(await read(rule(70, 89, 220), rule(130, 105, 220), rule(70, 121, 220), words, typed("Plot", 72, 116))).toBe(
      expected,
    );
  });
});

test("rules that part only groups of rows or columns leave the rest to the gaps", async () => {
  const rows = [
    ["Plot", "May", "June"],
    ["East", "12", "14"],
    ["West", "13", "15"],
    ["North", "16", "17"],
  ];
  for (const xs of [
    [70, 130, 190, 250],
    [70, 130, 250],
  ]) {
    expect(await read(grid(xs, [89, 105, 153]), drawn(rows, [72, 132, 192]))).toBe(markdown(rows));
  }
});

test("a typed table loses its dots and dashes", async () => {
  const typing = [
    "Plot          May   June",
    "------------------------",
    "East ........ 120    14",
    "North........  13   150",
  ];
  expect(await read(...typing.map((text, row) => typed(text, 72, 100 + 12 * row)))).toBe(
    markdown([
      ["Plot", "May", "June"],
      ["East", "120", "14"],
      ["North", "13", "150"],
    ]),
  );
});

test.for([
  ["upright in a grid", "0 1 -1 0", grid([70, 120, 150, 180], [55, 105, 121, 137])],
  ["upright with no rules", "0 1 -1 0", ""],
  ["slanted", "0.7 0.7 -0.7 0.7", ""],
])("headings that stand %s head their columns", async ([, turn, ruling]) => {
  const head = ["Gluten", "Nuts"].map(
    (text, index) => `BT /Typed 10 Tf ${turn} ${134 + 30 * index} 691 Tm (${text}) Tj ET `,
  );
  const rows = [
    ["Soup", "yes", "no"],
    ["Cake", "no", "yes"],
  ];
  expect(await read(ruling, typed("Dish"), ...head, drawn(rows, [72, 124, 154], 116))).toBe(
    markdown([["Dish", "Gluten", "Nuts"], ...rows]),
  );
});

describe("a table goes on over pages with its head and columns", () => {
  const head = ["Date", "Item", "Out", "In", "Balance"];
  const xs = [72, 130, 220, 280, 340];
  const first = [head, ["1 May", "Seeds", "20.00", "", "480.00"], ["2 May", "Fees", "", "60.00", "540.00"]];
  const later = [
    ["4 May", "Raffle", "", "75.00", "615.00"],
    ["5 May", "Gift", "", "15.00", "630.00"],
  ];
  const ruling = (count, top) => grid([...xs.map((x) => x - 3), 400], rowEdges(count, top));
  test.for([
    ["with no rules", later, () => ""],
    ["with one row left", later.slice(0, 1), () => ""],
    ["in a grid", later, ruling],
    ["in a grid with one row left", later.slice(0, 1), ruling],
  ])("%s", async ([, rows, rules]) => {
    const next = (number) => typed(`Page ${number}`, 72, 40) + rules(rows.length, 100) + drawn(rows, xs);
    const file = pdfOf([rules(3, 650) + drawn(first, xs, 650) + typed("Turn over", 72, 760), next(2), next(3)]);
    const again = markdown([head, ...rows]);
    expect(await textOf(file)).toBe([markdown(first), "Turn over", "Page 2", again, "Page 3", again].join("\n\n"));
  });

  test("or with its columns alone, if it has no head", async () => {
    const file = pdfOf([drawn([...first.slice(1), first[1]], xs, 650), drawn(later, xs)]);
    expect(await textOf(file)).toContain(markdown(later));
  });

  test("but a head is not given twice, nor to another table", async () => {
    const other = [
      ["Name", "Age"],
      ["Rowan", "41"],
      ["Ash", "38"],
    ];
    const file = pdfOf([drawn(first, xs, 650), drawn([head, ...later], xs), drawn(other, [72, 130])]);
    expect(await textOf(file)).toBe([first, [head, ...later], other].map(markdown).join("\n\n"));
  });
});

test("a PDF's own tags give the rows that its looks do not", async () => {
  const cells = [
    [["Word"], ["Sense"]],
    [
      ["Bed", "Plot"],
      ["Ground", "For Plants"],
    ],
  ];
  let id = 0;
  const content = cells.flatMap((row, down) =>
    row.map(
      (texts, across) =>
        `/P << /MCID ${id++} >> BDC ${lines(texts, 72 + 100 * across, 100 + 13.75 * down).join("")} EMC\n`,
    ),
  );
  // The root is object 4, the table 5, its rows 6 and 7, and the cells 8 to 11. The page is the last, 13.
  const objects = [
    "<< /Type /StructTreeRoot /K 5 0 R /ParentTree << /Nums [0 [8 0 R 9 0 R 10 0 R 11 0 R]] >> >>",
    "<< /Type /StructElem /S /Table /P 4 0 R /K [6 0 R 7 0 R] >>",
    ...[8, 10].map((cell) => `<< /Type /StructElem /S /TR /P 5 0 R /K [${cell} 0 R ${cell + 1} 0 R] >>`),
    ...[0, 1, 2, 3].map((cell) => `<< /Type /StructElem /S /TD /P ${6 + (cell >> 1)} 0 R /Pg 13 0 R /K ${cell} >>`),
  ];
  const file = pdfOf(
    [{ content: content.join(""), entries: "/StructParents 0" }],
    "/StructTreeRoot 4 0 R /MarkInfo << /Marked true >>",
    objects,
  );
  expect(await textOf(file)).toBe(
    markdown([
      ["Word", "Sense"],
      ["Bed Plot", "Ground For Plants"],
    ]),
  );
});

describe("an amount in red", () => {
  const withRed = (rows, ...red) =>
    readDocument(
      pdfOf([
        drawn(rows, [72, 200]).replace(/BT.*\((.*)\) Tj ET/g, (all, text) =>
          red.includes(text) ? `q 1 0 0 rg ${all} Q` : all,
        ),
      ]),
    );

  test("has its minus, and the guess is told", async () => {
    expect(
      await withRed(
        [
          ["Month", "Profit"],
          ["May", "120.00"],
          ["June", "45.50"],
        ],
        "45.50",
      ),
    ).toMatchObject({
      text: markdown([
        ["Month", "Profit"],
        ["May", "120.00"],
        ["June", "-45.50"],
      ]),
      losses: [{ code: "doubtful", pages: [1] }],
    });
  });

  test.for([
    [
      "a total",
      [
        ["Item", "Price"],
        ["Tea", "3.00"],
        ["Jam", "4.00"],
        ["Due", "7.00"],
      ],
      ["7.00"],
    ],
    [
      "in a red row",
      [
        ["Item", "Price"],
        ["Tea", "3.00"],
        ["Overdue", "4.00"],
      ],
      ["Overdue", "4.00"],
    ],
    [
      "no money",
      [
        ["Test", "Result"],
        ["Iron", "14"],
        ["Sugar", "7.85"],
      ],
      ["7.85"],
    ],
    [
      "beside signed ones",
      [
        ["Month", "Profit"],
        ["May", "-1.00"],
        ["June", "4.00"],
      ],
      ["4.00"],
    ],
  ])("has none if it is %s", async ([, rows, red]) => {
    expect(await withRed(rows, ...red)).toMatchObject({ text: markdown(rows), losses: [] });
  });
});

test.for([
  [
    "a numbered list",
    drawn(
      [
        ["1", "Dig the bed"],
        ["2", "Sow the beans"],
        ["3", "Water them"],
      ],
      [72, 100],
    ),
  ],
  [
    "contents",
    [1, 2, 3].map((page) => typed(`Chapter ${"I".repeat(page).padEnd(20, ".")} ${page}`, 72, 90 + 14 * page)).join(""),
  ],
  [
    "formulas",
    drawn(
      [
        ["f(x) = 1", "if x > 0"],
        ["g(x) = 2", "if x < 0"],
        ["h(x) = 3", "if x = 0"],
      ],
      [72, 200],
    ),
  ],
  [
    "a framed paragraph",
    grid([70, 300], [85, 105, 140]) + lines(["Notice", "The gate is locked", "at dusk."], 75, 100, 12).join(""),
  ],
  [
    "a chart",
    `${grid([100, 150, 200, 250], [90, 110, 130, 150])} 100 650 m 150 700 200 640 250 700 c S ${drawn(
      [
        ["30", "", "Beans"],
        ["20", "Peas", ""],
        ["10", "", "Kale"],
      ],
      [80, 110, 210],
    )}`,
  ],
  [
    "a chart's two axes",
    drawn(
      [
        ["30", "15"],
        ["20", "10"],
        ["10", "5"],
        ["0", "0"],
      ],
      [72, 300],
    ),
  ],
  [
    "a running head",
    line("12") + line("The kitchen garden", 400) + line("Sowing", 72, 130) + line("(continued)", 400, 130),
  ],
])("%s is no table", async ([, content]) => {
  expect(await read(content)).not.toContain("|");
});

describe("what is drawn at random is read back", () => {
  const word = fc.stringMatching(/^[A-Z][a-z]{2,6}$/);
  const figure = fc.integer({ min: 10, max: 999_999 }).map((cents) => (cents / 100).toFixed(2));
  const marked = fc.tuple(word, fc.constantFrom("plain", "plain", "struck", "hidden", "redacted", "raised", "lowered"));
  const marks = {
    plain: (text, left) => [typed(text, left), text],
    struck: (text, left) => [typed(text, left) + rule(left, 97, left + 6 * text.length), `~~${text}~~`],
    hidden: (text, left) => [`q 1 g ${typed(text, left)} Q\n`, `[Hidden: ${text}]`],
    redacted: (text, left) => [typed(text, left) + box(left, 90, 6 * text.length, 13), "[Redacted]"],
    raised: (text, left) => [
      typed(text.slice(0, -1), left) + typed("2", left + 6 * text.length - 6, 96, 7),
      `${text.slice(0, -1)}^2`,
    ],
    lowered: (text, left) => [
      typed(text.slice(0, -1), left) + typed("2", left + 6 * text.length - 6, 102, 7),
      `${text.slice(0, -1)}_2`,
    ],
  };
  const table = fc.integer({ min: 2, max: 5 }).chain((count) => {
    const row = fc.tuple(
      word,
      fc.array(fc.oneof(figure, figure, fc.constant("")), { minLength: count, maxLength: count }),
    );
    const body = fc.array(
      row.filter(([, cells]) => cells.some(Boolean)),
      { minLength: 2, maxLength: 8 },
    );
    return fc.tuple(fc.array(word, { minLength: count + 1, maxLength: count + 1 }), body);
  });

  test("marked words, and a table with rules or without", async () => {
    const page = fc.tuple(
      fc.array(marked, { minLength: 1, maxLength: 5 }),
      table,
      fc.constantFrom("grid", "level", "none"),
    );
    await fc.assert(
      fc.asyncProperty(page, async ([words, [head, body], ruling]) => {
        let left = 72;
        const sentence = words
          .flatMap((one) => [one, ["and", "plain"]])
          .map(([text, mark]) => {
            left += 6 * (text.length + 1);
            return marks[mark](text, left - 6 * (text.length + 1));
          });
        const rows = [head, ...body.map((row) => row.flat())];
        const [xs, ys] = [head.map((_, column) => 72 + 70 * column), rowEdges(rows.length, 160)];
        const edges = [...xs.map((x) => x - 4), xs.at(-1) + 66];
        const rules = {
          grid: grid(edges, ys),
          level: [ys[0], ys[1], ys.at(-1)].map((y) => rule(edges[0], y, edges.at(-1))).join(""),
          none: "",
        };
        const text = await read(...sentence.map(([content]) => content), rules[ruling], drawn(rows, xs, 160));
        expect(text).toBe(`${sentence.map(([, expected]) => expected).join(" ")}\n\n${markdown(rows)}`);
      }),
      { seed: 25, numRuns: 150 },
    );
  });
});

test.for([
  "arabic-numbers",
  "blacked-out",
  "hebrew-numbers",
  "real-hyphen",
  "rotated-headers",
  "strikethrough",
  "table-over-pages",
  "tight-ruled-table",
  "vertical-japanese",
  "watermark-over-table",
  "wrapped-cells",
])("the reported case %s", async (name, context) => {
  needShared(context);
  const cases = JSON.parse(readFileSync(sharedPath("media/field/cases.json"), "utf8"));
  const { file, mustMatch, mustNotMatch } = cases.find(({ file }) => file === `pdf-${name}.pdf`);
  const { text, losses } = await readDocument(readFileSync(sharedPath("media/field", file)));
  const matches = (pattern) => new RegExp(pattern, "u").test(text.replace(/\s+/g, " "));
  expect([mustMatch.filter(matches), mustNotMatch.filter(matches), losses]).toEqual([mustMatch, [], []]);
});
