import type { ComponentChildren, Ref, VNode } from "preact";

interface ScrollerProps {
  label: string;
  class?: string;
  elementRef?: Ref<HTMLDivElement>;
  children: ComponentChildren;
}

/** A box of bounded height. */
export function Scroller({ label, class: className = "", elementRef, children }: ScrollerProps): VNode {
  return (
    // biome-ignore lint/a11y: it takes the focus so that keys can scroll it, and is no group of a form's fields.
    <div ref={elementRef} class={`scroller ${className}`} role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}
