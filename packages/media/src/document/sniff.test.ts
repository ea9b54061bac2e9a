import { createHash, randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import {
  compoundFile,
  docxParts,
  openDocumentOf,
  pptxParts,
  xlsxParts,
  zipOf,
} from "../../../../test/support/documents/office.ts";
import { classify } from "../classify.ts";
import { documentTypes } from "./types.ts";

async function classifyBytes(content) {
  const bytes = Buffer.from(content);
  const reads = [];
  const read = async (start, end) => {
    reads.push(end - start);
    return bytes.subarray(start, end);
  };
  return { ...(await classify({ bytes: bytes.length, read })), reads };
}

const docx = zipOf(docxParts(""));
const utf16 = Buffer.from("\ufeffName\tStadt\r\nJörg\tKöln\r\n", "utf16le");

test.for([
  ["a PDF", "%PDF-1.7\n", "pdf"],
  ["a PDF after stray output", "Warning: x\n%PDF-1.4\n1 0 obj\n\0", "pdf"],
  ["a Word document", docx, "docx"],
  ["one that is cut short", docx.subarray(0, 400), "docx"],
  ["a workbook", zipOf(xlsxParts({})), "xlsx"],
  ["a zip that holds a Word document", zipOf({ "letter.docx": docx }, 0), "zip"],
  ["a mail", "Received: from a.example\r\n\tby b.example\r\nSubject: Hi\r\n\r\nHello", "eml"],
  ["a memo with a mail's headers", "From: Anna\nTo: Ben\nAmount: 500\n\nHello", "txt"],
  ["slides", zipOf(pptxParts([])), "pptx"],
  ["an Office file with a password", compoundFile("EncryptedPackage", 400), "ooxml"],
  ["an OpenDocument sheet", openDocumentOf("spreadsheet", ""), "ods"],
  ["an old Word document", compoundFile("WordDocument"), "doc"],
  ["an old workbook", compoundFile("Workbook"), "xls"],
  ["old slides", compoundFile("PowerPoint Document"), "ppt"],
  ["a book", zipOf({ "META-INF/container.xml": "", mimetype: "" }), "epub"],
  ["a contact card", "\ufeff\r\nbegin:vcard\r\nN:a;b;;\r\nADR:a;b;;\r\n", "vcf"],
  ["an invitation", "BEGIN:VCALENDAR\n", "ics"],
  ["RTF", "{\\rtf1 Hi}", "rtf"],
  ["HTML", "\ufeff<!-- saved -->\n<!DOCTYPE html><p>Hi", "html"],
  ["Markdown that opens with a tag", '<p align="center">Logo</p>\n\n# Title\n', "txt"],
  ["JSON", '[\n  {"a": 1, "b": 2},\n  {"a": 3, "b": 4}\n]', "json"],
  ["CSV", 'a,b\n"1,5",2\n', "csv"],
  ["Excel's Unicode text", utf16, "csv"],
  ["the same, big-endian", Buffer.from(utf16).swap16(), "csv"],
  ["prose with a comma on each line", "Dear all, hello.\nSee you, then.\n", "txt"],
  ["a Markdown table", "|a|b|\n|-|-|\n|1|2|\n", "txt"],
  ["text in an old encoding", Buffer.from("Grüße aus Köln", "latin1"), "txt"],
  ["text that starts like a bitmap", "BMW for sale, café included", "txt"],
  ["text that starts like a tag", "ID3 tags explained", "txt"],
  ["text about PDF", "It starts with %PDF-1.7 and goes on.", "txt"],
  ["a playlist", "#EXTM3U\n#EXTINF:3,\nvoice.ogg\n", "txt"],
])("%s is a document", async ([, content, extension]) => {
  expect(await classifyBytes(content)).toMatchObject({ kind: "document", contentType: documentTypes[extension] });
});

test.for([
  ["an installer", compoundFile("Property")],
  ["a drawing", '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>'],
  ["erased flash memory", Buffer.alloc(4096, 0xff)],
  ["zeros", Buffer.alloc(4096)],
])("%s is none", async ([, content]) => {
  expect((await classifyBytes(content)).kind).toBeUndefined();
});

test("random bytes are none", async () => {
  for (let seed = 0; seed < 200; seed++) {
    const junk = createHash("shake128", { outputLength: 200 }).update(`${seed}`).digest();
    expect((await classifyBytes(junk)).kind).not.toBe("document");
  }
});

test("a large document whose text comes last is told in three small reads", async () => {
  const pictures = Array.from({ length: 2000 }, (_, index) => [`word/media/image${index}.png`, randomBytes(100)]);
  const { contentType, reads } = await classifyBytes(zipOf({ ...Object.fromEntries(pictures), ...docxParts("") }, 0));
  expect(contentType).toBe(documentTypes.docx);
  expect(reads).toEqual([65_536, 65_536, 65_536]);
});
