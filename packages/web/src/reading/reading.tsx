import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { VNode } from "preact";
import type { LinkedFile } from "../api/linked-file.ts";
import { DocumentReading } from "./document.tsx";
import { PictureReading } from "./picture.tsx";
import { AudioReading, VideoReading } from "./recording.tsx";

/** A file beside what was read from it. With no `file`, the text stands alone. */
export function Reading(props: { attachment: AttachmentResult; file?: LinkedFile }): VNode {
  const { kind, contentType } = props.attachment;
  if (kind === "audio") return <AudioReading {...props} />;
  // An animation is read as a video, but only an `img` shows it.
  if (kind === "image" || contentType?.startsWith("image/")) return <PictureReading {...props} />;
  if (kind === "video") return <VideoReading {...props} />;
  return <DocumentReading attachment={props.attachment} />;
}
