import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

export function CopyButton({ text, label = "Copy text" }: { text: string; label?: string }): VNode {
  const [outcome, setOutcome] = useState<"Copied" | "Not copied">();
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);

  const onClick = async (): Promise<void> => setOutcome((await copy(text)) ? "Copied" : "Not copied");
  return (
    <button type="button" class="button small" onClick={onClick}>
      <Icon name={outcome === "Copied" ? "check" : "copy"} />
      <span aria-live="polite">{outcome ?? label}</span>
    </button>
  );
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain http from another machine there is no `navigator.clipboard`.
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return isCopied;
  }
}
