import type { AttachmentResult, MediaUnderstood } from "@mediabus/core/events/message-events";
import { because } from "../views/attachment.ts";
import type { Finding } from "./check.ts";
import type { Sample } from "./samples.ts";
import { isStage, type Stage, type Target } from "./stage.ts";

/** The config asks for these. */
const intended = ["disabled", "scope"];

/** Only a whole reading with the sample's word, by the first entry of its chain that ran, is `ok`. */
export function judgeResult(result: MediaUnderstood, sample: Sample, took: string, stage: Target): Finding {
  const [attachment] = result.attachments.map(asReadToday);
  const show = `\`${stage.command(`messages show ${result.messageId}`)}\``;
  const fixFor = (reason?: string): string =>
    (isStage(stage) && remedy(reason, sample, stage)) || `See its attempts with ${show}.`;
  if (attachment?.outcome !== "ok") {
    const found = because(attachment) || result.statusLine;
    if (intended.includes(attachment?.reason ?? "")) return { outcome: "skipped", found };
    return { outcome: "failed", found, fix: fixFor(attachment?.reason) };
  }

  const read = `Read by ${attachment.model} in ${took}`;
  const lapse = attachment.attempts.find(({ outcome }) => outcome !== "ok");
  if (lapse) {
    const found = `${read}, but only after ${lapse.model} ${lapse.outcome === "failed" ? "failed" : "was skipped"}: ${because(lapse)}`;
    return { outcome: "warning", found, fix: fixFor(lapse.reason) };
  }
  if (!`${attachment.text} ${attachment.ocr?.text}`.toLowerCase().includes(sample.word.toLowerCase())) {
    const fix = `See the text with ${show}. If it is wrong, check the model, language and prompt in tools.media.${sample.kind}.`;
    return { outcome: "warning", found: `${read}, but the text lacks the word "${sample.word}".`, fix };
  }
  const warnings = attachment.warnings ?? [];
  return { outcome: warnings.length > 0 ? "warning" : "ok", found: [`${read}.`, ...warnings].join(" ") };
}

/** A retry that goes badly keeps the earlier reading, which says nothing of the chain as it is now. */
function asReadToday(attachment: AttachmentResult): AttachmentResult {
  const { cached, attempts } = attachment;
  const last = attempts.findLast(({ outcome }) => outcome === "ok") ?? attempts.at(-1);
  if (!cached || !last) return attachment;
  const { model, outcome, reason, message } = last;
  return { ...attachment, model, outcome, reason, message };
}

function remedy(reason: string | undefined, { kind }: Sample, stage: Stage): string | undefined {
  const logs = `\`${stage.logsCommand(`${kind}-worker`)}\``;
  switch (reason) {
    case "auth":
    case "noKey":
      return `Set a working key with \`${stage.sstCommand("secret set NAME")}\`, and deploy again.`;
    case "quota":
    case "rateLimit":
      return "Check the credit and the limits of your account with that vendor.";
    case "circuitOpen":
      return `That model has just been failing, and is left alone for a while. ${logs} has the reason.`;
    case "unavailable":
    case "timeout":
      return "Check the vendor's status. A worker must be able to reach the entry's baseUrl, and in a VPC the internet.";
    case "noModel":
      return `Name a model in tools.media.${kind}.models, and deploy again.`;
    case "notFound":
      return "For 15 minutes after a first deployment, S3 may deny that a new upload exists. Try again.";
    case "crashed":
    case "cliError":
      return `Read ${logs}. If the worker ran out of memory, raise the component's maxMemory, or choose a smaller model.`;
    default:
      return undefined;
  }
}
