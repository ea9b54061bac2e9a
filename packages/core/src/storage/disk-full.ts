import { Failure } from "../failure.ts";

/** SQLITE_FULL, and what SQLite says when it cannot grow its shared memory. */
const sqliteCodes: unknown[] = [13, 4874];

export class DiskFull extends Failure {
  constructor() {
    super("unavailable", "The server's disk is full. Erase what you no longer need, or try again later.");
  }
}

export function isDiskFull(error: unknown): boolean {
  const { code, errcode } = Object(error);
  return error instanceof DiskFull || code === "ENOSPC" || code === "EDQUOT" || sqliteCodes.includes(errcode);
}
