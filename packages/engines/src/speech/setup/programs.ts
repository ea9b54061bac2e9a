import { kernelProgram, type Program, program } from "../../native/program.ts";
import { ensureSource, exampleUnits, libraryUnits } from "./library.ts";

export const engineProgram = (): Program => kernelProgram("speech-engine", "the speech engine", "speech/native");

/** whisper.cpp's own `whisper-cli` or `whisper-server`. */
export function stockProgram(name: "cli" | "server"): Program {
  return program(`whisper-${name}`, `whisper-${name}`, [...libraryUnits(), ...exampleUnits(name)], ensureSource);
}
