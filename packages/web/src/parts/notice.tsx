import type { ComponentChildren, VNode } from "preact";
import { Icon } from "./icon.tsx";

const icons = { note: "info", skipped: "info", partial: "warning", failed: "alert" } as const;

interface NoticeProps {
  tone: keyof typeof icons;
  title?: string;
  role?: "alert" | "status";
  children?: ComponentChildren;
}

export function Notice({ tone, title, role, children }: NoticeProps): VNode {
  return (
    <div class={`notice tone-${tone}`} role={role}>
      <Icon name={icons[tone]} />
      <div>
        {title && <strong>{title}</strong>}
        {children}
      </div>
    </div>
  );
}

/** Shows nothing where there is no error. */
export function ErrorNotice({ error }: { error: unknown }): VNode | null {
  if (!error) return null;
  return (
    <Notice tone="failed" role="alert">
      <Sentence text={messageOf(error)} />
    </Notice>
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Our own words, where a command or a setting stands in backticks. */
export function Sentence({ text }: { text: string }): VNode {
  return <p>{text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</p>;
}
