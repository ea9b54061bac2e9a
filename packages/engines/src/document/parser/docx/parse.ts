import { white } from "../../../writer/colour.ts";
import { loseAttached } from "../drawing/graphics.ts";
import { Theme } from "../drawing/theme.ts";
import { noteLabels } from "../fields.ts";
import { hexColour, hidden } from "../look.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { Lists } from "./lists.ts";
import { unusedMarginsOf } from "./margins.ts";
import { Story } from "./story.ts";
import { Styles } from "./styles.ts";

export function writeDocx(root: XmlElement, main: Part, output: Output): void {
  const styles = new Styles(main.related("styles")[0]);
  const shared = { output, styles, lists: new Lists(main.related("numbering")[0], styles), theme: new Theme(main) };
  let page: { ground?: number } = { ground: white };
  const storyIn = (part: Part, isInMargin = false): Story => {
    loseAttached({ ...shared, part });
    return new Story({ ...shared, part, isInMargin });
  };
  const unused = unusedMarginsOf(main);
  const writeMargins = (type: string): void => {
    for (const part of main.related(type)) {
      const story = storyIn(part, true);
      story.write(part.xml().stream(), { ...styles.defaults, ...page, ...(unused.has(part.name) && hidden) });
      // What a header draws lies behind every page.
      if (story.hasBackdrop) page = {};
    }
  };

  writeMargins("header");
  for (const child of root.stream()) {
    if (child.name === "background")
      page = { ground: child.children.length > 0 ? undefined : hexColour(child.get("color")) };
    else storyIn(main).write([child], { ...styles.defaults, ...page });
  }
  for (const part of ["footnotes", "endnotes", "comments"].flatMap((type) => main.related(type))) {
    const story = storyIn(part);
    for (const note of part.xml().stream()) {
      // One with a type is only the rule above the notes.
      if ((note.get("type") ?? "normal") !== "normal") continue;
      const author = note.get("author");
      output.add([
        { type: "noteStart", label: `${noteLabels.get(note.name)}${note.get("id")}` },
        { text: author ? `${author}: ` : "" },
      ]);
      story.write(note.stream(), styles.defaults);
      output.endParagraph({ isLast: true });
    }
  }
  writeMargins("footer");
}
