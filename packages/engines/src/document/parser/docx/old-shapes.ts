import type { Shares } from "../../../writer/model.ts";
import type { Host } from "../drawing/graphics.ts";
import { inchesOf } from "../length.ts";
import { hexColour, hidden, type Look, shown } from "../look.ts";
import type { XmlElement } from "../package/element.ts";
import { cropOf, loseEmbedded, writePicture } from "../pictures.ts";

/** VML, which Word still writes for WordArt, watermarks and objects. */
export function writeOldShape(shape: XmlElement, host: Host, outer: Look): void {
  const { part, output, isInMargin } = host;
  // Its picture is only a view of it.
  if (shape.child("OLEObject")) {
    loseEmbedded(output);
    return;
  }
  const style = shape.get("style") ?? "";
  const inches = (name: string): number | undefined =>
    inchesOf(new RegExp(`(?:^|;)\\s*${name}:([^;]*)`).exec(style)?.[1]);
  const look = { ...outer, ...(/visibility:\s*hidden/.test(style) && hidden) };
  if (shape.get("fillcolor"))
    look.ground =
      shape.get("filled") || shape.child("fill") ? undefined : hexColour(shape.get("fillcolor")?.slice(0, 7));

  for (const child of shape.children) {
    const [id, words] = [child.get("id"), child.get("string")];
    if (child.name === "imagedata") {
      const size = { width: inches("width"), height: inches("height") };
      const names = { description: shape.get("alt"), label: child.get("title") };
      if (id)
        writePicture(
          { name: part.linked(id).pictureName(output), ...size, ...names, crop: cropIn(child), isInMargin },
          look,
          output,
        );
    } else if (child.name === "textpath" && words) host.defer?.(() => output.paragraph([shown(words, look)]));
    else if (child.name === "txbxContent") host.defer?.(() => host.writeTextBox?.(child, look));
    else if (child.name !== "shapetype") writeOldShape(child, host, look);
  }
}

/** A share is a fraction, or 65,536ths with an `f`. */
function cropIn(picture: XmlElement): Shares | undefined {
  return cropOf(
    (side) => (picture.number(`crop${side}`) ?? 0) / (picture.get(`crop${side}`)?.endsWith("f") ? 65_536 : 1),
  );
}
