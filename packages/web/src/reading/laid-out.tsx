import type { ComponentChildren, VNode } from "preact";
import { Scroller } from "../parts/scroller.tsx";
import { type Block, blocksOf } from "./blocks.ts";
import { type Inline, inlinesOf } from "./inlines.ts";

type Show = (text: string) => ComponentChildren;

/** A text that `isPlain` has no marks and no escapes within its lines. */
export function LaidOut({ markdown, isPlain }: { markdown: string; isPlain?: boolean }): VNode {
  const show: Show = (text) => (isPlain ? text : inlinesOf(text).map(marked));
  return (
    <>
      {blocksOf(markdown).map((block, index) => (
        <OneBlock key={index} block={block} show={show} />
      ))}
    </>
  );
}

function marked(inline: Inline, key: number): ComponentChildren {
  if (typeof inline === "string") return inline;
  const children = inline.inlines.map(marked);
  if (inline.mark === "struck") return <del key={key}>{children}</del>;
  if (inline.mark === "inserted") return <ins key={key}>{children}</ins>;
  return (
    <span key={key} class="concealed">
      <small>{inline.mark === "hidden" ? "Hidden " : "Redacted"}</small>
      {children}
    </span>
  );
}

function OneBlock({ block, show }: { block: Block; show: Show }): VNode {
  if (block.type === "code") return <pre>{block.text}</pre>;
  if (block.type !== "table") {
    // A document's headings are no part of this page's outline.
    return (
      <p class={block.type === "heading" ? `title level-${block.level}` : "prose"} dir="auto">
        {show(block.text)}
      </p>
    );
  }
  return (
    <Scroller label="Table" class="table">
      <table dir="auto">
        <thead>
          <tr>{block.head.map((cell, column) => (cell ? <th key={column}>{show(cell)}</th> : <td key={column} />))}</tr>
        </thead>
        <tbody>
          {block.rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{show(cell)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
