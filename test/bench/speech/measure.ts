import { readFileSync } from "node:fs";
import { loops, percentWrong, type Score, score } from "../../support/error-rate.ts";
import { printTable } from "../report.ts";
import type { Clip } from "./clips.ts";
import type { Transcriber } from "./contenders.ts";

export interface Result extends Score {
  language: string;
  loops: boolean;
  seconds: number;
  cpuSeconds: number;
}

/** Times one clip and scores its text. The figures for CPU time and memory need Linux's /proc. */
export async function measure(transcribe: Transcriber, { path, language, reference }: Clip): Promise<Result> {
  const [startedAt, cpuBefore] = [performance.now(), cpuSeconds()];
  const text = await transcribe(path);
  const cost = { seconds: (performance.now() - startedAt) / 1000, cpuSeconds: cpuSeconds() - cpuBefore };
  return { ...cost, ...score(reference, text, language), language, loops: loops(text, language) };
}

/** Gives each transcriber's results. They take each clip in turn, so that a passing load falls on all alike. */
export async function measureAll(transcribers: Transcriber[], clips: Clip[]) {
  const results = transcribers.map((): Result[] => []);
  for (const clip of clips) {
    for (const [index, transcribe] of transcribers.entries()) results[index].push(await measure(transcribe, clip));
  }
  return results;
}

export const total = (results: Result[], key: "seconds" | "cpuSeconds" | "units" | "loops") =>
  results.reduce((sum, result) => sum + Number(result[key]), 0);

export const errorRate = (results: Score[]) => `${percentWrong(results).toFixed(1)}%`;

/** A row for each language and one for all, with a column for each named set of results on the same clips. */
export function printErrorRates(columns: Record<string, Result[]>) {
  const sets = Object.values(columns);
  const row = (name: string, isIn: (result: Result) => boolean) => {
    const own = sets.map((results) => results.filter(isIn));
    return [name, own[0].length, total(own[0], "units"), ...own.map(errorRate)];
  };
  const languages = [...new Set(sets[0].map(({ language }) => language))].sort();
  printTable(
    ["Language", "Clips", "Words or characters", ...Object.keys(columns)],
    [
      ...languages.map((name) => row(name, ({ language }) => language === name)),
      row("All", () => true),
      ["Looping clips", "", "", ...sets.map((results) => total(results, "loops"))],
    ],
  );
}

const procFile = (pid: number, name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");

/** This process and those that stay loaded beside it. */
function processes() {
  const children = procFile(process.pid, `task/${process.pid}/children`).match(/\d+/g) ?? [];
  return [process.pid, ...children.map(Number)];
}

/** Counts the children that have ended too. */
function cpuSeconds() {
  const ticks = processes().flatMap((pid) => procFile(pid, "stat").split(") ")[1].split(" ").slice(11, 15));
  return ticks.reduce((sum, each) => sum + Number(each), 0) / 100;
}

/** The most memory that each of those processes has held so far, this one first. */
export function peakMebibytes() {
  return processes().map((pid) => Math.round(Number(/VmHWM:\s*(\d+)/.exec(procFile(pid, "status"))[1]) / 1024));
}
