// The page is in English, but numbers and dates follow the reader's own settings.

export function count(number: number, noun: string): string {
  return `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
}

/** Keys that are alike differ at their end more often than at their start. */
export function middleCut(text: string, maxChars: number): string {
  const chars = [...text];
  const head = Math.floor(maxChars * 0.4);
  return chars.length <= maxChars
    ? text
    : `${chars.slice(0, head).join("")}…${chars.slice(head + 1 - maxChars).join("")}`;
}

/** As a player shows it: 0:07, 12:30, 1:02:03. */
export function clock(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (value: number): string => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 60_000 ? `${decimal(ms / 1000)} s` : `${decimal(ms / 60_000)} min`;
}

export function size(bytes: number): string {
  const step = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  return `${decimal(bytes / 1000 ** step)} ${["bytes", "kB", "MB", "GB"][step]}`;
}

/** One call may cost a hundredth of a cent, which must not show as nothing. */
export function dollars(usd: number): string {
  const cents = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `$${usd.toLocaleString(undefined, usd > 0 && usd < 0.1 ? { maximumSignificantDigits: 3 } : cents)}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function moment(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function languageName(code: string): string {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code) ?? code;
  } catch {
    // A vendor or a user's program may report what is no language tag.
    return code;
  }
}

function decimal(value: number): string {
  return value.toLocaleString(undefined, { maximumFractionDigits: value < 10 ? 1 : 0 });
}
