/** An unexpected error, fit for a log: its message may quote a file name or a user's words, so only its place is kept. */
export function errorFacts(error: unknown): { error: string; stack?: string } {
  if (!(error instanceof Error)) return { error: typeof error };
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length).trim();
  return { error: "code" in error ? `${error.name} ${error.code}` : error.name, stack: frames };
}
