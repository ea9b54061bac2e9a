import type { Kind } from "@mediabus/core/kind";

export interface Sample {
  name: string;
  kind: Kind;
  file: string;
  /** Any fair reading of it has this. */
  word: string;
}

export const samples: Sample[] = [
  { name: "voice note", kind: "audio", file: "voice-note.ogg", word: "umbrella" },
  { name: "picture", kind: "image", file: "sign.png", word: "platform" },
  { name: "document", kind: "document", file: "letter.pdf", word: "Friday" },
];
