import type { VNode } from "preact";
import type { UnsentMessage } from "../api/send-message.ts";

export interface Fields {
  caption: string;
  sessionKey: string;
  language: string;
  words: boolean;
  speakers: boolean;
}

export const blankFields: Fields = { caption: "", sessionKey: "", language: "", words: true, speakers: false };

/** What is blank or off is left out, so the server's config decides it. */
export function unsentMessageOf(
  files: File[],
  { caption, sessionKey, words, speakers, ...fields }: Fields,
): UnsentMessage {
  const language = fields.language.trim() || undefined;
  const audio = { language, words: words || undefined, speakers: speakers || undefined };
  return {
    files,
    caption,
    sessionKey: sessionKey.trim(),
    options: { audio, ...(language && { video: { language } }) },
  };
}

export function MessageFields({ fields, onChange }: { fields: Fields; onChange(fields: Fields): void }): VNode {
  const text = (name: "caption" | "sessionKey" | "language") => ({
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
      <details>
        <summary>Options</summary>
        <div class="options">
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
            <input
              type="text"
              autocapitalize="off"
              placeholder="Detected, or a code such as de"
              {...text("language")}
            />
          </label>
          <label class="flag">
            <input type="checkbox" {...flag("words")} />
            Time each word
          </label>
          <label class="flag">
            <input type="checkbox" {...flag("speakers")} />
            Tell speakers apart
          </label>
        </div>
      </details>
    </>
  );
}
