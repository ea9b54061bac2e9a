import { Input } from "@mediabus/engines/document/parser/input";
import { writeText } from "@mediabus/engines/document/parser/parsers";
import { documentTypes } from "@mediabus/media/document/types";

/** What a parser says of a file, in this process: quicker than the engine where there are many files. Not for PDFs. */
export async function parseHere(content: Uint8Array | string, extension: string, maxChars = 200_000) {
  const reports = [];
  const request = { contentType: documentTypes[extension], pages: { first: 1, last: 500 }, maxChars };
  await writeText(Input.of(Buffer.from(content)), request, (report) => reports.push(report));
  const all = (type) => reports.flatMap((report) => (report.type === type ? report[type] : []));
  return { text: all("text").join("").trimEnd(), losses: all("loss"), pictures: all("picture") };
}
