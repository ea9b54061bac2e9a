import { compile } from "css-select";
import type { CssNode, List } from "css-tree";
import parseCss from "css-tree/parser";
import { parse as parseSelectors, type Selector, SelectorType } from "css-what";
import type { AnyNode, Element } from "domhandler";

/** The properties that change what a text says, in lower case but for `content`. */
export type Declared = Map<string, string>;

/** The boxes that a style sheet may add at the start and the end of an element. */
export type Side = "before" | "after";

interface Declaration {
  property: string;
  value: string;
  isImportant: boolean;
}

interface Rule {
  matches(element: Element): boolean;
  /** Its specificity, and then its place in the page. */
  weight: number;
  declarations: Declaration[];
}

const wanted =
  /^(?:content|display|visibility|opacity|color|color-scheme|background(?:-color|-image)?|text-decoration(?:-line)?|vertical-align|font(?:-size|-family)?|position|left|top|text-indent|(?:max-)?height|width|overflow|list-style(?:-type)?|white-space)$/;
/** A shorthand and its part are one here, so that the later one holds. */
const shorthands = new Map(
  Object.entries({
    "background-color": "background",
    "text-decoration-line": "text-decoration",
    "list-style-type": "list-style",
  }),
);
const options = { parseValue: false, parseRulePrelude: false, parseAtrulePrelude: false };

/** A page's own style sheets, as they apply on a wide screen. */
export class Cascade {
  /** By an id, a class or a name that an element must have for them to match, or else under `*`. A side's start with it. */
  readonly #rules = new Map<string, Rule[]>();
  #count = 0;
  #hasContent = false;

  add(css: string): void {
    const sheet = parseCss(css, options);
    if (sheet.type === "StyleSheet") this.#addAll(sheet.children);
  }

  declaredFor(element: Element, side?: Side): Declared | undefined {
    const { id, class: classes = "" } = element.attribs;
    const style = side ? undefined : element.attribs.style;
    if (side ? !this.#hasContent : !style && this.#rules.size === 0) return undefined;
    const keys = ["*", element.name, `#${id}`, ...classes.split(/\s+/).map((name) => `.${name}`)];
    const rules = keys
      .flatMap((key) => this.#rules.get(`${side ?? ""} ${key}`) ?? [])
      .filter((rule) => rule.matches(element));
    const own = style ? parseCss(style, { ...options, context: "declarationList" }) : undefined;
    const all = [
      ...rules.sort((a, b) => a.weight - b.weight).flatMap((rule) => rule.declarations),
      ...(own?.type === "DeclarationList" ? declarationsIn(own.children) : []),
    ];
    all.sort((a, b) => Number(a.isImportant) - Number(b.isImportant));
    return new Map(all.map(({ property, value }) => [property, value]));
  }

  #addAll(nodes: List<CssNode>): void {
    for (const node of nodes) {
      if (node.type === "Atrule" && node.block) {
        const condition = node.prelude?.type === "Raw" ? node.prelude.value : "";
        if (node.name === "media" ? isForWideScreens(condition) : /^(?:layer|supports)$/.test(node.name))
          this.#addAll(node.block.children);
      } else if (node.type === "Rule" && node.prelude.type === "Raw")
        this.#addRule(node.prelude.value, declarationsIn(node.block.children));
    }
  }

  #addRule(selectors: string, declarations: Declaration[]): void {
    for (const selector of declarations.length > 0 ? (orNothing(() => parseSelectors(selectors)) ?? []) : []) {
      const last = selector.at(-1);
      const side = last?.type === "pseudo-element" ? last.name : "";
      if (side) selector.splice(-1, 1, { type: SelectorType.Universal, namespace: null });
      this.#hasContent ||= declarations.some(({ property }) => property === "content");
      const [key, weight] = [`${side} ${keyOf(selector)}`, specificityOf(selector) * 1e7 + this.#count++];
      // Most of a framework's rules are never tried.
      let test: ((node: AnyNode) => boolean) | undefined;
      const matches = (element: Element): boolean => {
        test ??= orNothing(() => compile([selector])) ?? (() => false);
        return test(element);
      };
      this.#rules
        .set(key, this.#rules.get(key) ?? [])
        .get(key)
        ?.push({ matches, weight, declarations });
    }
  }
}

export function isForWideScreens(media = ""): boolean {
  return media.split(",").some((query) => /^(?:\s|only|screen|all|and|\(\s*min-width[^)]*\))*$/i.test(query));
}

/** A browser too passes over a selector that it does not know. */
function orNothing<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function declarationsIn(nodes: List<CssNode>): Declaration[] {
  return nodes.toArray().flatMap((node) => {
    if (node.type !== "Declaration" || node.value.type !== "Raw" || !wanted.test(node.property.toLowerCase()))
      return [];
    const property = node.property.toLowerCase();
    return {
      property: shorthands.get(property) ?? property,
      value: property === "content" ? node.value.value : node.value.value.trim().toLowerCase(),
      isImportant: Boolean(node.important),
    };
  });
}

function keyOf(selector: Selector[]): string {
  const subject = selector.slice(
    selector.findLastIndex(({ type }) => !/^(?:attribute|tag|universal|pseudo)/.test(type)) + 1,
  );
  const keys = subject.flatMap((part) => {
    if (part.type === "tag") return part.name.toLowerCase();
    return part.type === "attribute" && part.ignoreCase === "quirks"
      ? `${part.name === "id" ? "#" : "."}${part.value}`
      : [];
  });
  return keys.at(-1) ?? "*";
}

function specificityOf(selector: Selector[]): number {
  const weightOf = (part: Selector): number => {
    if (part.type === "attribute") return part.name === "id" && part.ignoreCase === "quirks" ? 10_000 : 100;
    return part.type === "pseudo" ? (part.name === "where" ? 0 : 100) : Number(part.type === "tag");
  };
  return selector.reduce((sum, part) => sum + weightOf(part), 0);
}
