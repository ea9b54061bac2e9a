import type { MediabusEvent } from "@mediabus/client/index";
import { bold, dim, type View } from "../terminal/view.ts";
import { because } from "./attachment.ts";
import { trackLine } from "./tasks.ts";
import { formatTime } from "./units.ts";

export function eventView(event: MediabusEvent): View {
  const { detail } = event;
  const subject = "messageId" in detail ? detail.messageId : "taskId" in detail ? detail.taskId : detail.eventId;
  const type = event.type === "Unknown" ? event.detailType : event.type;
  const lines = summary(event).flatMap((text) => (text ? text.split(/\r?\n/) : []));
  return [[dim(formatTime(Date.now())), "  ", bold(type), "  ", dim(subject)], ...lines.map((line) => `  ${line}`), ""];
}

function summary({ type, detail }: MediabusEvent): string[] {
  switch (type) {
    case "Media Understood":
      return [detail.statusLine, detail.body];
    case "Transcript Echo Requested":
      return [detail.text];
    case "Input Rejected":
      return [detail.input.key, because(detail)];
    case "Music Task Succeeded":
    case "Music Delivery Requested":
      return detail.tracks.map(trackLine);
    case "Music Task Failed":
      return [because(detail.error)];
    case "Music Task Cancelled":
    case "Unknown":
      return [];
  }
}
