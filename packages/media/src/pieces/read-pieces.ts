import { Failure, orFailure } from "@mediabus/core/failure";
import type { Source } from "../ffmpeg.ts";
import { type Piece, piecesOf } from "./pieces.ts";

/** Reads each of the files in a file in turn. One that is unreadable costs no other, unless it is all there is. */
export async function readPieces<Read>(
  file: Source,
  maxPieces: number,
  read: (piece: Piece, earlier: readonly Read[]) => Promise<Read>,
): Promise<{ pieces: Read[]; hasUnread: boolean }> {
  const pieces: Read[] = [];
  let refusal: Failure | undefined;
  let count = 0;
  for await (const piece of piecesOf(file)) {
    if (++count > maxPieces) break;
    const outcome = await orFailure(read(piece, pieces));
    if (!(outcome instanceof Failure)) pieces.push(outcome);
    else if (["unreadable", "unsupported"].includes(outcome.reason)) refusal ??= outcome;
    else throw outcome;
  }
  if (pieces.length === 0) throw refusal;
  return { pieces, hasUnread: pieces.length < count };
}
