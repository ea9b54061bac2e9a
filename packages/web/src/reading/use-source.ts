import { useEffect, useRef, useState } from "preact/hooks";
import { FileGone, type LinkedFile } from "../api/linked-file.ts";
import { isPassing } from "../api/request.ts";
import { messageOf } from "../parts/notice.tsx";

/** Why there is nothing to show or play. */
export interface Trouble {
  text: string;
  retry?(): void;
}

export interface Source {
  src?: string;
  trouble?: Trouble;
  /** For when the element could not use `src`. */
  mend(): Promise<void>;
}

const renewalPauseMs = 60_000;

/**
 * An element fails alike for a lapsed link, a lost request and a format that it lacks. So it gets a new link first,
 * and then a converted copy. `refusal` says that neither helped.
 */
export function useSource(file: LinkedFile | undefined, refusal: string): Source {
  // A message that is loaded again has new links, which must not interrupt the playing.
  const [state, setState] = useState<Omit<Source, "mend">>(
    file ? { src: file.url } : { trouble: { text: "The file itself is not kept here." } },
  );
  const tried = useRef<{ renewedAt: number; copy?: string }>({ renewedAt: 0 });
  useEffect(() => () => URL.revokeObjectURL(tried.current.copy ?? ""), []);

  async function nextSource({ renew, convert }: LinkedFile): Promise<string | undefined> {
    if (tried.current.copy) return undefined;
    const url = await renew();
    if (Date.now() - tried.current.renewedAt > renewalPauseMs) {
      tried.current.renewedAt = Date.now();
      // The new link may be the old one, and an element loads only what has changed.
      return `${url}#${tried.current.renewedAt}`;
    }
    const copy = await convert?.().catch((error) => (isPassing(error) ? Promise.reject(error) : undefined));
    tried.current.copy = copy && URL.createObjectURL(copy);
    return tried.current.copy;
  }

  async function mend(): Promise<void> {
    try {
      const src = file && (await nextSource(file));
      setState(src ? { src } : { trouble: { text: refusal } });
    } catch (error) {
      tried.current.renewedAt = 0;
      setState({ trouble: { text: messageOf(error), retry: error instanceof FileGone ? undefined : mend } });
    }
  }
  return { ...state, mend };
}
