import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { englishNote } from "../../support/cli.ts";
import { docxParts, paragraph, zipOf } from "../../support/documents/office.ts";
import { lines, pdfOf } from "../../support/documents/pdf.ts";
import { generate, moving } from "../../support/fixtures.ts";
import { written } from "../../support/written.ts";

/** The path of a small and of a large file of each kind. Those that ffmpeg does not make go in `folder`. */
export async function samplesIn(folder: string): Promise<Record<string, string>> {
  const saved = (name: string, bytes: Uint8Array) => {
    writeFileSync(join(folder, name), bytes);
    return join(folder, name);
  };
  const talk = (seconds: number) => ["-stream_loop", "-1", "-t", `${seconds}`, "-i", englishNote];
  const film = (seconds: number, size: string) =>
    generate("film.mp4", [...moving(seconds), ...talk(seconds), "-s", size, "-preset", "ultrafast"]);
  const notice = (await written([{ text: "Your parcel arrives on Friday\nTotal paid 96.80" }])).path;
  const grain = "scale=4000:3000,noise=alls=12:all_seed=1";
  const prose = Array(40).fill("The quick brown fox jumps over the lazy dog, and then it does so again.");
  return {
    "A voice note, 4 s": englishNote,
    "A WAV, 45 s": await generate("talk.wav", [...talk(45), "-ar", "48000", "-ac", "2"]),
    "A screenshot": notice,
    "A photo, 12 MP": await generate("photo.jpg", ["-i", notice, "-vf", grain, "-q:v", "3"]),
    "A video, 3 s": await film(3, "320x240"),
    "A video, 20 s of 720p": await film(20, "1280x720"),
    "A DOCX, 1 page": saved(
      "letter.docx",
      zipOf(
        docxParts(
          prose
            .slice(30)
            .map((text) => paragraph(text))
            .join(""),
        ),
      ),
    ),
    "A PDF, 100 pages": saved(
      "book.pdf",
      pdfOf(Array.from({ length: 100 }, (_, page) => lines([`Part ${page}`, ...prose]).join("\n"))),
    ),
  };
}
