import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { VNode } from "preact";
import { clock, count } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { CopyButton } from "../parts/copy-button.tsx";

const maxUnfolded = 12;

/** The files of an archive, a mail or a PDF. */
export function InnerFiles({ files = [] }: Pick<AttachmentResult, "files">): VNode | null {
  if (files.length === 0) return null;
  return (
    <details class="contents" open={files.length <= maxUnfolded}>
      <summary>{count(files.length, "file")} inside</summary>
      <ul aria-label="Files inside">
        {files.map(({ filename, outcome, partial, reason }, index) => (
          <li key={index}>
            <bdi>{filename}</bdi>
            <Badge
              tone={partial ? "partial" : outcome}
              label={partial ? "partial" : reason ? `${outcome} (${reason})` : outcome}
            />
          </li>
        ))}
      </ul>
    </details>
  );
}

/** A code holds anyone's text, so it is never a link. */
export function Codes({ codes = [] }: Pick<AttachmentResult, "codes">): VNode | null {
  if (codes.length === 0) return null;
  return (
    <details class="contents" open>
      <summary>{count(codes.length, "code")}</summary>
      <ul aria-label="Codes">
        {codes.map(({ format, text, page, start }, index) => (
          <li key={index}>
            <span>
              <span class="muted">
                {format}
                {page && ` on page ${page}`}
                {start !== undefined && ` at ${clock(start)}`}{" "}
              </span>
              <bdi>{text}</bdi>
            </span>
            <CopyButton text={text} label="Copy code" />
          </li>
        ))}
      </ul>
    </details>
  );
}
