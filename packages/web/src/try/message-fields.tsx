import type { VNode } from "preact";
import type { UnsentMessage } from "../api/send-message.ts";
import { Options } from "../parts/options.tsx";
import { spokenLanguages } from "./languages.ts";

export interface Fields {
  caption: string;
  sessionKey: string;
  language: string;
  password: string;
  words: boolean;
  speakers: boolean;
}

export const blankFields: Fields = {
  caption: "",
  sessionKey: "",
  language: "",
  password: "",
  words: true,
  speakers: false,
};

/** What is blank or off is left out, so the server's config decides it. */
export function unsentMessageOf(
  files: File[],
  { caption, sessionKey, password, words, speakers, ...fields }: Fields,
): UnsentMessage {
  const language = fields.language || undefined;
  const audio = { language, words: words || undefined, speakers: speakers || undefined };
  return {
    files,
    caption,
    sessionKey: sessionKey.trim(),
    options: { audio, ...(language && { video: { language } }), ...(password && { document: { password } }) },
  };
}

export function MessageFields({ fields, onChange }: { fields: Fields; onChange(fields: Fields): void }): VNode {
  const text = (name: "caption" | "sessionKey" | "language" | "password") => ({
    value: fields[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      onChange({ ...fields, [name]: currentTarget.value }),
  });
  const flag = (name: "words" | "speakers") => ({
    checked: fields[name],
    onChange: () => onChange({ ...fields, [name]: !fields[name] }),
  });
  return (
    <>
      <label class="field">
        Caption
        <textarea rows={2} dir="auto" placeholder="Optional: what the sender wrote with it" {...text("caption")} />
      </label>
      <Options hasValues={Boolean(fields.sessionKey || fields.language || fields.password || fields.speakers)}>
        <label class="field">
          Session
          <input
            type="text"
            maxLength={1024}
            autocapitalize="off"
            placeholder="Such as telegram:42"
            {...text("sessionKey")}
          />
        </label>
        <label class="field">
          Spoken language
          <select {...text("language")}>
            <option value="">Detected</option>
            {spokenLanguages.map(({ code, name }) => (
              <option key={code} value={code}>
                {name}
              </option>
            ))}
          </select>
        </label>
        <label class="field wide">
          Password of a document
          <input type="password" autocomplete="new-password" {...text("password")} />
        </label>
        <label class="flag">
          <input type="checkbox" {...flag("words")} />
          Time each word
        </label>
        <label class="flag">
          <input type="checkbox" {...flag("speakers")} />
          Tell speakers apart
        </label>
      </Options>
    </>
  );
}
