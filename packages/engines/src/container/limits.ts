import { Failure } from "@mediabus/core/failure";
import { maxUnpackedBytes, maxUnpackedMebibytes } from "../document/protocol.ts";

// For an attachment as a whole, with all its levels.

const maxFiles = 200;
export const maxLevels = 3;

/** How much may still be unpacked. */
export interface Room {
  files: number;
  bytes: number;
}

export function wholeRoom(): Room {
  return { files: maxFiles, bytes: maxUnpackedBytes };
}

export function tooMuch(what: keyof Room): Failure {
  const limit =
    what === "files" ? `holds more than ${maxFiles} files` : `unpacks to more than ${maxUnpackedMebibytes} MiB`;
  return new Failure("tooLarge", `The attachment ${limit}. Send the files that matter by themselves.`);
}

export function tooDeep(): Failure {
  return new Failure("tooLarge", `Its files lie more than ${maxLevels} levels deep. Send it by itself.`);
}
