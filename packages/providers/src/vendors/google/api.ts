/** The address of a route such as `v1beta/models/x:generateContent`. Users write the base with or without its version. */
export function geminiUrl(baseUrl: string, route: string): string {
  return `${baseUrl.replace(/\/v1(beta)?$/, "")}/${route}`;
}

export function generateContentUrl(baseUrl: string, model: string): string {
  return geminiUrl(baseUrl, `v1beta/models/${encodeURIComponent(model.replace(/^models\//, ""))}:generateContent`);
}
