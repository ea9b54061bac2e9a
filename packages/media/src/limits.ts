import { Failure } from "@mediabus/core/failure";

export const maxSeconds = 6 * 60 * 60;
export const maxImagePixels = 256_000_000;
/** Room for 8K. A decoder of moving pictures holds many frames at once. */
export const maxFramePixels = 40_000_000;

export function tooLong(): Failure {
  return new Failure("tooLarge", `The recording is longer than ${maxSeconds / 3600} hours. Send it in parts.`);
}

export function tooManyPixels(width: number, height: number, maxPixels: number): Failure {
  const limit = `${maxPixels / 1e6} megapixels`;
  return new Failure("tooLarge", `The picture is ${width}x${height}, over the limit of ${limit}. Send a smaller copy.`);
}
