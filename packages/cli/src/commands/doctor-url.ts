import { failure } from "../checkup/check.ts";
import { checkSamples, doctorsSession } from "../checkup/check-sample.ts";
import { limitsOf } from "../checkup/stage.ts";
import type { Invocation } from "../invocation.ts";
import { commandFor, connectStack } from "../stack/find.ts";
import { reportChecks } from "../views/checks.ts";

export async function doctorUrl(flags: { url: string; timeout?: number }, { terminal }: Invocation): Promise<void> {
  const { url } = flags;
  const step = "server";
  const mediabus = await connectStack({ url }).catch((error: Error) => error);
  if (mediabus instanceof Error) return reportChecks([{ step, ...failure(mediabus) }], { url }, "", terminal);
  terminal.note("Sending a voice note, a picture and a document through");
  const target = { ...limitsOf(flags), mediabus, command: (line: string) => commandFor({ url }, line) };
  const read = await checkSamples(doctorsSession(), target);
  const verdict = read.every(({ outcome }) => outcome === "ok") ? "The server works." : "No step failed.";
  reportChecks([{ step, outcome: "ok", found: `${url} lets us in.` }, ...read], { url }, verdict, terminal);
}
