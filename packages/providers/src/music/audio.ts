import { Failure } from "@mediabus/core/failure";
import type { Audio } from "@mediabus/core/music/ports";
import { measureTrack } from "@mediabus/media/measure-track";

/** A vendor's bytes, unchanged, with their real format and length. */
export async function audioOf(bytes: Uint8Array): Promise<Audio> {
  if (bytes.length === 0) throw new Failure("empty", "The reply held no audio.");
  return { bytes, ...(await measureTrack(bytes)) };
}
