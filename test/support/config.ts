import { parseConfig as parseWith } from "@mediabus/core/config/parse";
import { catalog } from "@mediabus/runtime/catalog";

/** A config's text, read against the real vendors and engines. */
export const parseConfig = (text: string, readFile?, env?) => parseWith(text, catalog, { readFile, env });
