import type { Output } from "../output.ts";
import { decoded } from "../package/element.ts";
import type { Part } from "../package/part.ts";

/** Only a sheet's VML has both the label of a check box and its state. Excel writes no valid XML there. */
export function writeCheckBoxes(drawing: Part, output: Output): void {
  for (const shape of [...drawing.pieces()].join("").split("</v:shape>")) {
    if (!/ObjectType=["'](?:Checkbox|Radio)/.test(shape)) continue;
    const box = shape.slice(shape.indexOf("<v:textbox"), shape.indexOf("</v:textbox>"));
    const label = decoded(box.replace(/<br\/?>/g, " ").replace(/<[^<>]*>/g, "")).replace(/\s+/g, " ");
    output.paragraph([{ type: "checkbox", isChecked: /<x:Checked>\s*1/.test(shape) }, { text: ` ${label.trim()}` }]);
  }
}
