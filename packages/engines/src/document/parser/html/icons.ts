// Icons with no label, which only their names tell of.
import { type Element, isText } from "domhandler";
import type { Output } from "../output.ts";
import { mayBeValue } from "./implied.ts";
import type { Style } from "./style.ts";

const sets = "fa|bi|bxs?|lucide|feather|mdi|glyphicon|icon|icons|ti|ri|ph|pi|la|uil|ion|octicon|dashicons|icon-tabler";
const named = new RegExp(`^(?:${sets})-+(.+)`);
/** What only frames a sign, or gives its weight. */
const trimming =
  /\b(?:circled?|square|octagon|fill|filled|line|outline|solid|bold|thick|big|lg|sm|alt|o|md|ios|icon)\b|-/g;
const signs = new Map([
  ...["check", "check2", "checkmark", "tick", "ok", "yes"].map((name) => [name, "✓"] as const),
  ...["x", "xmark", "times", "close", "cross", "remove", "cancel", "no"].map((name) => [name, "✗"] as const),
]);

/** Gives the ticks and crosses of a page, and tells of a cell that holds only some other icon. */
export class Icons {
  readonly #output: Output;
  #signCount = 0;
  #otherCount = 0;

  constructor(output: Output) {
    this.#output = output;
  }

  /** Gives what to call at the element's end if it has had no text, which gives its sign. */
  start(element: Element, style: Style): () => string | undefined {
    const [signCount, otherCount] = [this.#signCount, this.#otherCount];
    return () => {
      if (this.#signCount > signCount || !mayBeValue(style)) return undefined;
      const sign = signOf(element);
      if (sign) this.#signCount++;
      else if (isIcon(element)) this.#otherCount++;
      if (!sign && this.#otherCount > otherCount && /^t[dh]$/.test(element.name))
        this.#output.lose("unreadPicture", "Some cells of a table hold only an icon with no label, and read as empty.");
      return sign;
    };
  }
}

function signOf(element: Element): string | undefined {
  // In Font Awesome that is the cross of a church.
  if (/\bfa-cross\b/.test(element.attribs.class ?? "")) return undefined;
  return namesOf(element)
    .map((name) => signs.get(name.replace(trimming, "")))
    .find(Boolean);
}

function isIcon(element: Element): boolean {
  const { name, children } = element;
  if (name === "svg" || children.some((child) => isText(child) && /\p{Co}/u.test(child.data))) return true;
  return name.endsWith("-icon") || (/^(?:i|em|span)$/.test(name) && namesOf(element).length > 0);
}

function namesOf({ name, attribs }: Element): string[] {
  const classes = attribs.class?.split(/\s+/).flatMap((one) => named.exec(one)?.[1] ?? []) ?? [];
  const own = name === "use" ? attribs.href?.split("#")[1] : name.endsWith("-icon") ? attribs.name : undefined;
  const given = attribs["data-icon"] ?? attribs["data-lucide"] ?? attribs["data-feather"] ?? own;
  return given ? [...classes, named.exec(given)?.[1] ?? given] : classes;
}
