import { languageName } from "../format.ts";

/** Those that our own engine can be told. */
const codes = `af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr ht hu hy
  id is it ja jv ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc pa pl ps pt ro ru sa sd si sk
  sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo yue zh`;

export const spokenLanguages = codes
  .split(/\s+/)
  .map((code) => ({ code, name: languageName(code) }))
  // A browser has no name for a few.
  .filter(({ code, name }) => name !== code)
  .sort((a, b) => a.name.localeCompare(b.name, "en"));
