// What the page shows of a result, on `serve` as it comes.
import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { docxParts, zipOf } from "../support/documents/office.ts";
import { grid, line, lines, pdfOf, printed } from "../support/documents/pdf.ts";
import { codeOf } from "../support/documents/pictured.ts";
import { fixture as documentFixture } from "../support/documents/read.ts";
import { fixture, generate } from "../support/fixtures.ts";
import { greyPng } from "../support/pictures.ts";
import type { Serve } from "../support/serve.ts";
import { temporaryServe } from "../support/temporary-serve.ts";
import { bundled, named } from "./samples.ts";
import { button, enterKey, expectAccessible, heading, link, send, shows, useBrowser } from "./visit.ts";

let serve: Serve;
const visit = useBrowser(
  async (running) => {
    serve = await temporaryServe(running, {});
  },
  () => fixture("voice.wav"),
);
const text = (name: string, content: string) => named(name, Buffer.from(content));

test("every file of an album shows under the name that it was sent with", async () => {
  const page = await visit(serve);
  const cards = await send(page, [await text("What is this?.txt", "A kettle."), await text("a: b*.txt", "A spoon.")]);
  await shows(cards.nth(0), /^What is this\?\.txt.*A kettle/s);
  await shows(cards.nth(1), /^a: b\*\.txt.*A spoon/s);
});

test("a container lists its files, and struck, inserted and hidden text show as such", async () => {
  const run = (words: string, style = "") =>
    `<w:r><w:rPr>${style}</w:rPr><w:t xml:space="preserve">${words}</w:t></w:r>`;
  const body = `<w:p>${run("Dogs are ")}${run("not", "<w:strike/>")}${run(" allowed ")}${run("or cats", "<w:vanish/>")}${run(" [Hidden: as typed]")}</w:p>`;
  const zip = zipOf({ "rules.docx": zipOf(docxParts(body)), "zeros.bin": Buffer.alloc(2000) });
  const page = await visit(serve);
  const card = await send(page, await named("club.zip", Buffer.from(zip)));
  await shows(card.getByLabel("Files inside"), /rules.docx\s+ok\s+zeros.bin\s+skipped/);
  expect(await card.locator("del").allInnerTexts()).toEqual(["not"]);
  expect(await card.locator(".concealed").allInnerTexts()).toEqual(["Hidden or cats"]);
  await shows(card.getByLabel("Text of the document"), " [Hidden: as typed]");
  await expectAccessible(page, "container");
});

test("a code shows with what it holds, and is no link", async () => {
  const page = await visit(serve);
  const card = await send(page, await named("code.png", greyPng(await codeOf("https://example.com/pay?id=7"))));
  await shows(card.getByLabel("Codes"), "QRCode https://example.com/pay?id=7");
  expect(await card.getByRole("link").count()).toBe(0);
});

test("a long receipt's total is in no inner box", async () => {
  const items = Array.from({ length: 22 }, (_, index) => `Apples of kind ${index + 1}`);
  const page = await visit(serve);
  const card = await send(page, await named("receipt.png", greyPng(await printed([...items, "Total due today"]))));
  const total = card.getByLabel("Text in the picture").getByText("Total due today");
  await total.waitFor();
  expect(await total.evaluate((node) => node.closest(".scroller"))).toBeNull();
});

test("a table shows as one, a loss stands on its page, and the look changes on the same page", async () => {
  const cells = [
    ["Item", "Price"],
    ["Tea", "2.50"],
    ["Cake", "3.10"],
  ];
  const table =
    [grid([72, 200, 330], [90, 115, 140, 165])].flat().join("") +
    cells.flatMap((row, y) => row.map((cell, x) => line(cell, 80 + 128 * x, 107 + 25 * y))).join("");
  const prose = (page: number) =>
    lines(
      Array.from(
        { length: 30 },
        (_, row) => `Line ${row} of the terms on sheet ${page}, which goes on for a while and`,
      ),
    ).join("");
  const page = await visit(serve);
  await page.route("**/v1/messages/*", async (route) => {
    const json = await (await route.fetch()).json();
    const [attachment] = json.result?.attachments ?? [];
    if (attachment) attachment.losses = [{ code: "unreadPicture", message: "A picture was not read.", pages: [2] }];
    await route.fulfill({ json });
  });
  const card = await send(page, await named("terms.pdf", pdfOf([table, ...[2, 3, 4, 5, 6].map(prose)])));
  expect(await card.getByRole("cell").allInnerTexts()).toEqual(cells.slice(1).flat());
  const sheets = card.locator(".sheet");
  expect(await sheets.filter({ hasText: "A picture was not read." }).locator("h3").allInnerTexts()).toEqual([
    "Page 2 of 6",
  ]);

  await card.getByLabel("Go to page").fill("5");
  const fromTop = () => sheets.nth(4).evaluate((node: HTMLElement) => node.offsetTop - node.parentElement.scrollTop);
  for (const look of ["As text", "Laid out"]) {
    await button(card, look).click();
    await expect.poll(fromTop).toBe(16);
  }
});

test("a locked document gets its remedy once, and opens with the password that is typed", async () => {
  const page = await visit(serve);
  const locked = await named("locked.pdf", Buffer.from(await documentFixture("locked.pdf")));
  const card = await send(page, locked);
  expect((await card.innerText()).match(/password/g)).toHaveLength(2);
  await shows(card, /It needs a password\s+Send it again, with its password under Options/);

  await link(page, "Try").click();
  await page.getByText("Options").click();
  await page.getByLabel("Password").fill("gärten");
  await page.getByLabel("Spoken language").selectOption({ label: "German" });
  await shows(await send(page, locked), "Raffle");
  await link(page, "Try").click();
  expect([
    await page.getByLabel("Password").inputValue(),
    await page.getByLabel("Spoken language").inputValue(),
  ]).toEqual(["", ""]);
});

test("a cut recording and a blurred photo get advice that fits", async () => {
  const whole = await readFile(await generate("whole.m4a", ["-i", await fixture("voice.ogg")]));
  const sharp = await generate("sharp.png", ["-i", bundled("sign.png"), "-vf", "gblur=sigma=4"]);
  const page = await visit(serve);
  const cards = await send(page, [
    await named("cut.m4a", whole.subarray(0, whole.length / 2)),
    await named("blurred.png", sharp),
  ]);
  await shows(cards.nth(0), "The recording was cut off");
  expect(await cards.nth(0).innerText()).not.toContain("moov");
  expect(await cards.nth(1).innerText()).not.toMatch(/limit|raise/i);
});

test("a double click on Record starts a note and does not end it", async () => {
  const page = await visit(serve);
  await button(page, "Record a voice note").click();
  await button(page, /^Stop recording/).dispatchEvent("click", { detail: 2 });
  await shows(button(page, /^Stop recording/), "0:01");
  expect(await page.getByLabel("Files to send").count()).toBe(0);
});

// The last, since a server that has a key needs it from then on.
test("a server that needed no key takes one, and asks for it in every tab", async () => {
  const [page, other] = [await visit(serve), await visit(serve)];
  await link(page, "Use a key").click();
  await enterKey(page, (await serve.createKey("garden")).key);
  await shows(page.getByRole("banner"), "garden");
  await shows(heading(page), "Turn any file into text");
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe("MAIN");
  await link(other, "Usage").click();
  await shows(heading(other), "This server needs a key");
});
