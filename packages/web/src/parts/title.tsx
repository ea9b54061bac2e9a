import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

/** A view's heading, which also names the tab. */
export function Title({ text }: { text: string }): VNode {
  useEffect(() => {
    document.title = `${text} · mediabus`;
  }, [text]);
  return <h1 dir="auto">{text}</h1>;
}
