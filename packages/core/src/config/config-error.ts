/** A config that cannot be used. Each problem names its place in the file and what to change. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
  readonly problems: readonly string[];

  constructor(problems: readonly string[], file = "The config") {
    super([`${file} cannot be used:`, ...problems].join("\n  "));
    this.problems = problems;
  }
}
