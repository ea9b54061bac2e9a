/** Fills `echoFormat`. The transcript goes in literally, whatever `$&` or `{transcript}` it holds. */
export function echoText(format: string, transcript: string): string {
  return format.replaceAll("{transcript}", () => transcript);
}
