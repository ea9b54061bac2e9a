/** The installed programs and models, by name. Each engine names its own, such as `whisperModelPath`. */
export interface Tools {
  ffmpegPath: string;
  ffprobePath: string;
  [name: `${string}Path`]: string | undefined;
}

/** The variable that hands a tool to a handler: `MEDIABUS_FFMPEG_PATH` for `ffmpegPath`. */
export function toolVariable(name: string): string {
  return `MEDIABUS_${name.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

export function toolsIn(env: Readonly<Record<string, string | undefined>>): Tools {
  const given = Object.entries(env).flatMap(([variable, path]) => {
    const words = /^MEDIABUS_(\w+_PATH)$/.exec(variable)?.[1]?.toLowerCase();
    return words ? [[words.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()), path]] : [];
  });
  const tools = Object.fromEntries(given);
  const missing = ["ffmpegPath", "ffprobePath"].find((name) => !tools[name]);
  if (missing) throw new Error(`The worker's image must set ${toolVariable(missing)}.`);
  return tools;
}
