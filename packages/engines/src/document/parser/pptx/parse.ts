import { writeConnected } from "../connectors.ts";
import { loseAttached, pictureIn } from "../drawing/graphics.ts";
import { type Canvas, writeTextBody } from "../drawing/text.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { boxOf, writeShapes } from "../shapes.ts";
import { connectorsIn } from "./connectors.ts";
import { Designs } from "./design.ts";
import { placeholderOf, shapesIn } from "./shapes.ts";

export function writePptx(presentation: XmlElement, main: Part, output: Output): void {
  const slides = presentation.child("sldIdLst")?.all("sldId") ?? [];
  const size = presentation.child("sldSz");
  const box = boxOf(0, 0, size?.number("cx") ?? Number.NaN, size?.number("cy") ?? Number.NaN);
  const designs = new Designs(output);

  for (const page of output.wantedPages(slides.length, "slide")) {
    const part = main.linked(slides[page - 1]?.get("id"));
    // Damage is told of the open page, so the slide is opened only after its number has been given.
    output.startPage(page);
    const slide = part.xml();
    output.title(`Slide ${page}${slide.flag("show") === false ? " (hidden)" : ""}`);
    const design = designs.of(part, slide);
    const canvas = { part, output, theme: design.theme };
    // Some programs export each slide as its own background.
    const ground = slide.child("cSld")?.child("bg")?.find("blipFill");
    if (ground) output.picture({ ...pictureIn(ground, canvas), role: "scan" });
    writeConnected(shapesIn(slide, canvas, design), connectorsIn(slide), output, (shapes) =>
      writeShapes([...design.backdrop, ...shapes], { ground: design.ground, box }),
    );
    loseAttached(canvas);
    for (const notes of part.related("notesSlide")) writeNotes({ ...canvas, part: notes });
    for (const comments of part.related("comments")) writeComments({ ...canvas, part: comments });
  }
}

/** Most notes pages hold only the slide's picture and its number. */
function writeNotes(canvas: Canvas): void {
  const shapes = canvas.part.xml().findAll("sp");
  const bodies = shapes.flatMap((shape) =>
    /^(?:sldNum|hdr|ftr|dt)$/.test(placeholderOf(shape)?.get("type") ?? "") ? [] : shape.all("txBody"),
  );
  writeAside("Speaker notes", bodies, canvas);
}

/** The old kind has plain text, and the new one a text body for the comment and each reply. */
function writeComments(canvas: Canvas): void {
  const comments = canvas.part.xml().children;
  const bodies = comments
    .flatMap((comment) => [comment, ...comment.findAll("reply")])
    .flatMap((one) => one.child("text") ?? one.all("txBody"));
  writeAside("Comments", bodies, canvas);
}

function writeAside(title: string, bodies: XmlElement[], canvas: Canvas): void {
  if (!bodies.some(({ text }) => text.trim())) return;
  canvas.output.paragraph(title, 3);
  for (const body of bodies) {
    if (body.name === "text") canvas.output.paragraph(body.text);
    else writeTextBody(body, canvas, { look: {} });
  }
}
