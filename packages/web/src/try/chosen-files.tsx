import type { Kind } from "@mediabus/core/kind";
import type { VNode } from "preact";
import { size } from "../format.ts";
import { Icon, Tile } from "../parts/icon.tsx";

export function ChosenFiles({ files, onRemove }: { files: File[]; onRemove(index: number): void }): VNode | null {
  if (files.length === 0) return null;
  return (
    <ul class="chosen" aria-label="Files to send">
      {files.map((file, index) => (
        <li key={index}>
          <Tile name={likelyKind(file)} />
          <bdi class="one-line">{file.name}</bdi>
          <span class="muted figures">{size(file.size)}</span>
          <button type="button" class="button bare" aria-label={`Remove ${file.name}`} onClick={() => onRemove(index)}>
            <Icon name="close" />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Only a guess, for an icon. The server goes by the content. */
function likelyKind({ type }: File): Kind {
  return (["image", "audio", "video"] as const).find((kind) => type.startsWith(kind)) ?? "document";
}
