import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

/** Fields that most leave alone. They start open if one is set, and open for one that is wrong. */
export function Options({ hasValues, children }: { hasValues: boolean; children: ComponentChildren }): VNode {
  const [startsOpen] = useState(hasValues);
  return (
    <details
      open={startsOpen}
      // A browser says nothing of a field that it cannot show.
      onInvalidCapture={({ currentTarget }) => {
        currentTarget.open = true;
      }}
    >
      <summary>Options</summary>
      <div class="options">{children}</div>
    </details>
  );
}
