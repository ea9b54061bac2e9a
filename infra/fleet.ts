/**
 * How many of each may run at once, from 2 to 1,000. A new AWS account allows as few as 10 concurrent executions, and
 * with these a flood of any one kind leaves two for the other functions. Raise them once your Lambda quota allows.
 */
export const fleet = { ingest: 2, download: 4, image: 2, audio: 2, video: 2, document: 2 };

/** A new account's ceiling. Lambda gives a core per 1,769 MB, so more memory makes whisper.cpp faster. */
export const workerMemoryMb = 3008;

export const timeoutSeconds = {
  ingest: 120,
  /** A download may be given 300 s. */
  download: 360,
  worker: 900,
  deadLetter: 60,
  outbox: 60,
  sweeper: 60,
  /** A music call with no session waits for its track. */
  api: 900,
  musicStep: 900,
};
