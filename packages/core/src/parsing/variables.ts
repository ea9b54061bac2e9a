/** As in OpenClaw: a name is in capitals, and a second `$` makes the rest plain text. */
const reference = /(\$?)\$\{([A-Z_][A-Z0-9_]*)\}/g;

export function variablesIn(text: string): string[] {
  return [...text.matchAll(reference)].flatMap(([, escaped, name = ""]) => (escaped ? [] : name));
}

/** One pass, so a value is never searched for more. A variable that has no value stays as it is written. */
export function fillVariables(text: string, lookUp: (name: string) => string | undefined): string {
  return text.replace(reference, (written, escaped, name) => (escaped ? written.slice(1) : (lookUp(name) ?? written)));
}
