import type { Attempt } from "../attempt.ts";
import { type Loss, unheardLoss } from "../loss.ts";
import { outcomeOf, type Verdict } from "../verdict.ts";
import { type Finding, isRead, remarksOf } from "./finding.ts";
import { inOrder, type Passage, passagesOf, textOf } from "./passages.ts";
import { unreadLoss } from "./why-unread.ts";

/** The ways to read one picture or video, each by a job of its own. */
type View = "frames" | "sound" | "print";

/** For `nothingThere` nothing is lost: there was nothing to read. */
const facts: Record<View, { code: Loss["code"]; name: string; nothingThere?: string }> = {
  frames: { code: "unreadFrames", name: "Its frames" },
  sound: { code: "unreadSound", name: "Its sound", nothingThere: "noSpeech" },
  print: { code: "unreadText", name: "Any text that it shows", nothingThere: "empty" },
};

export function viewLosses(view: View, verdict: Verdict | undefined): Loss[] {
  const { code, name, nothingThere } = facts[view];
  return verdict && verdict.reason !== nothingThere ? [unreadLoss(code, name, verdict)] : [];
}

/** A picture or a video from its description, its speech and its print. Any of them is enough for a result. */
export function joinViews(whole: Finding, views: Partial<Record<View, Finding>>): Finding {
  const { frames, sound, print } = views;
  // Beside a description of the whole, print and sound are read by no entry of the chain.
  const routes = isRead(whole)
    ? []
    : [...routed(frames, "frames"), ...routed(sound, "sound"), ...routed(print, "frames")];
  const attempts = [...whole.attempts, ...routes];
  const read = [whole, frames, sound, print].filter(isRead);
  if (read.length === 0) {
    const verdicts = [whole.verdict, frames?.verdict, sound?.verdict];
    const failure = verdicts.find((verdict) => verdict && outcomeOf(verdict) === "failed");
    return { ...whole, verdict: failure ?? whole.verdict, attempts };
  }
  const losses = (["frames", "sound", "print"] as const).flatMap((view) => viewLosses(view, views[view]?.verdict));
  // What the describer did not hear, the sound's own job accounts for.
  const ownLosses = whole.losses?.filter(({ message }) => !sound || message !== unheardLoss.message);
  const writers = isRead(whole) ? [whole] : read.filter((view) => view !== print || view.model !== frames?.model);
  return {
    passages: inOrder(read.flatMap((view) => (view === sound ? view.passages.map(asSpeech) : view.passages))),
    transcript: isRead(sound) ? textOf(sound.passages) : undefined,
    language: sound?.language ?? whole.language,
    model: writers.map(({ model }) => model).join(" + "),
    cached: writers.every(({ cached }) => cached) || undefined,
    durationSeconds: whole.durationSeconds,
    segments: sound?.segments,
    gaps: sound?.gaps,
    ocr: print?.ocr ?? frames?.ocr,
    codes: print?.codes ?? frames?.codes,
    ...remarksOf({ ...whole, losses: ownLosses }, { losses }, frames, sound, print),
    attempts,
  };
}

function asSpeech({ text, wholeChars }: Passage): Passage {
  return { of: "speech", text: passagesOf("speech", text)[0]?.text ?? "", wholeChars };
}

function routed(view: Finding | undefined, route: "frames" | "sound"): Attempt[] {
  return (view?.attempts ?? []).map((attempt) => ({ ...attempt, route }));
}
