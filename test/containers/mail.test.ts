import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { attached, mailOf, msgOf, pdfWithFiles, understandOne } from "../support/containers.ts";
import { zipOf } from "../support/documents/office.ts";
import { line } from "../support/documents/pdf.ts";
import { program } from "../support/vendor-programs.ts";

const headers = "From: =?utf-8?q?Gartenb=C3=BCro?= <club@example.org>\nTo: all@example.org\nSubject: Garden day";
const shown = "From: Gartenbüro <club@example.org>\nTo: all@example.org\nSubject: Garden day";
const plain = (text) => ["Content-Type: text/plain; charset=utf-8", text];
const html = (text) => ["Content-Type: text/html; charset=utf-8", text];

test("a mail gives the headers that a reader sees, its decoded body and its files", async () => {
  const forwarded = mailOf("From: shop@example.org", [
    plain("Your order."),
    attached("a.zip", zipOf({ "b.txt": "Ten bulbs." })),
  ]);
  const { text, partial } = await understandOne(
    mailOf(`Received: from a.example\n${headers}\nDate: Sat, 2 Jan 2027 23:30:00 -0500`, [
      ["Content-Type: text/plain; charset=koi8-r", iconv.encode("До встречи.", "koi8-r")],
      ["Content-Disposition: attachment; filename*=utf-8''Pl%C3%A4ne.txt", "Bed 15."],
      ["Content-Type: message/rfc822", forwarded],
      ["Content-Type: application/pkcs7-signature; name=smime.p7s", "\0\0\0"],
    ]),
  );
  expect(text.split("\n\n")).toEqual([
    ...[
      shown.replace("Subject", "Date: Sat, 2 Jan 2027 23:30:00 -0500\nSubject"),
      "До встречи.",
      "# File: Pläne.txt",
      "Bed 15.",
    ],
    ...["# File: attachment 2", "From: shop@example.org", "Your order.", "# File: attachment 2/a.zip"],
    ...["# File: attachment 2/a.zip/b.txt", "Ten bulbs."],
  ]);
  expect(partial).toBeUndefined();
});

test("of two forms of a body, the one that a reader sees is given, unless it is blank", async () => {
  const read = async (page) =>
    (await understandOne(mailOf(headers, [plain("Now 20 15"), html(page)], "alternative"))).text;
  expect(await read("<p>Now <s>20</s> 15")).toBe(`${shown}\n\nNow ~~20~~ 15`);
  expect(await read("<p> </p>")).toBe(`${shown}\n\nNow 20 15`);
});

test.for([
  ["HTML", [html("No.<blockquote type=cite>Can you pay 900?</blockquote>")], "No.\n\n> Can you pay 900?"],
  ["plain text", [plain("No.\n> Can you pay?\n>> When?")], "No.\n> Can you pay?\n>> When?"],
  [
    "flowed text",
    [["Content-Type: text/plain; format=flowed", "> Can you pay \n> 900? \nNo."]],
    "> Can you pay 900? \nNo.",
  ],
])("a reply in %s keeps its quotation apart", async ([, parts, body]) => {
  expect((await understandOne(mailOf(headers, parts))).text).toBe(`${shown}\n\n${body}`);
});

test("a picture in the body is named there, and read as a file", async () => {
  const picture = ["Content-Type: image/png; name=plan.png\nContent-ID: <1@a>", "Stands in for a picture."];
  const result = await understandOne(
    mailOf(headers, [html('<p>See <img src="cid:1@a" width=900>'), picture], "related"),
  );
  expect(result.text).toBe(`${shown}\n\nSee [Picture: plan.png]\n\n# File: plan.png\n\nStands in for a picture.`);
  expect(result.partial).toBeUndefined();
});

test("a body is decoded once, whatever encoding its page names", async () => {
  const page = ["Content-Type: text/html; charset=koi8-r", iconv.encode("<meta charset=koi8-r><p>Привет", "koi8-r")];
  expect((await understandOne(mailOf(headers, [page]))).text).toBe(`${shown}\n\nПривет`);
});

test("every mail of a mailbox is read", async () => {
  const mails = ["First.", "Second."].map(
    (text) => `From a@example.org Sat Jan  2 10:00:00 2027\n${mailOf(headers, [plain(text)])}`,
  );
  expect((await understandOne(mails.join("\n"))).text).toBe(`${shown}\n\nFirst.\n\n${shown}\n\nSecond.`);
});

test.for([
  ["is cut short", mailOf(headers, [plain("Hello there.")]).slice(0, -20), /cut short/],
  ["misstates its encoding", mailOf(headers, [plain(Buffer.from("Grüße", "latin1"))]), /not in the encoding/],
  [
    "is encrypted",
    mailOf(headers, [attached("encrypted.asc", "-----BEGIN PGP MESSAGE-----")], "encrypted"),
    /password/,
  ],
])("a mail that %s says so", async ([_, mail, message]) => {
  expect((await understandOne(mail)).losses).toMatchObject([{ message: expect.stringMatching(message) }]);
});

/** As Outlook stores RTF that it has not compressed. */
const storedRtf = (rtf) =>
  Buffer.concat([Buffer.from(Uint32Array.of(rtf.length + 12, rtf.length, 0x414c454d, 0).buffer), Buffer.from(rtf)]);

test("an Outlook mail gives its headers, the HTML inside its RTF, its files and the mails that it holds", async () => {
  const wrapped = String.raw`{\rtf1\ansi\ansicpg1252\fromhtml1 {\*\htmltag <p>}Now {\*\htmltag <s>}20{\*\htmltag </s>} 15 \'80}`;
  const { text, partial, contentType } = await understandOne(
    msgOf({
      "0037001F": "Garden day",
      "0C1A001F": "Gartenbüro",
      "0C1F001F": "club@example.org",
      "1000001F": "Now 20 15 €",
      "10090102": storedRtf(wrapped),
      "__recip_version1.0_#00000000": { "3003001F": "all@example.org" },
      "__attach_version1.0_#00000000": { "3707001F": "beds.txt", "37010102": Buffer.from("Bed 15.") },
      "__attach_version1.0_#00000001": {
        "3001001F": "Order",
        "3701000D": { "0037001F": "Order", "10090102": storedRtf(String.raw`{\rtf1\ansi 10{\super 3} bulbs}`) },
      },
    }),
  );
  expect(text).toBe(
    `${shown}\n\nNow ~~20~~ 15 €\n\n# File: beds.txt\n\nBed 15.\n\n# File: Order\n\nSubject: Order\n\n10^3 bulbs`,
  );
  expect([contentType, partial]).toEqual(["application/vnd.ms-outlook", undefined]);
});

test("an old Outlook mail is read in its code page", async () => {
  const properties = Buffer.concat([Buffer.alloc(32), Buffer.from(Uint32Array.of(0x3ffd0003, 0, 1251, 0).buffer)]);
  const mail = msgOf({ "__properties_version1.0": properties, "1000001E": iconv.encode("До встречи.", "cp1251") });
  expect((await understandOne(mail)).text).toBe("До встречи.");
});

test("a PDF's attached files follow its pages, each once", async () => {
  const result = await understandOne(pdfWithFiles([line("Invoice"), line("Thank you")], "Pay in 30 days."));
  expect(result.text).toBe(
    "Invoice\n\nThank you\n\n# File: terms.txt\n\nPay in 30 days.\n\n# File: pinned.txt\n\nPinned words.",
  );
  expect([result.partial, result.pageCount, result.pages.map(({ offset }) => offset)]).toEqual([undefined, 2, [0, 9]]);
});

test("they are read also where its pages are blank, or a program has read those", async () => {
  const pdf = pdfWithFiles([""], "Pay in 30 days.");
  expect((await understandOne(pdf)).text).toMatch(/^# File: terms.txt\n\nPay in 30 days\./);
  const models = [{ command: program("tool", "echo From the program."), args: ["{{MediaPath}}"] }];
  expect((await understandOne(pdf, { document: { models } })).text).toMatch(
    /^From the program\.\n\n# File: terms.txt\n\nPay in 30/,
  );
});
