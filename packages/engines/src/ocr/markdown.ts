import { Writer } from "../writer/writer.ts";

export function markdownOf(write: (writer: Writer) => void): string {
  let markdown = "";
  const writer = new Writer((piece) => {
    if (typeof piece === "string") markdown += piece;
  });
  write(writer);
  writer.close();
  return markdown.trim();
}
