import { useEffect, useRef, useState } from "preact/hooks";
import type { LinkedFile } from "../api/linked-file.ts";

export interface Playback {
  /** To spread on an `audio` or `video` element. */
  element: { src?: string; preload: "metadata"; ref(element: HTMLMediaElement | null): void };
  seconds: number;
  /** Unset until the browser knows it. Of a note that a browser recorded, it may never. */
  length?: number;
  rate: number;
  isPlaying: boolean;
  /** Why there is nothing to play. */
  trouble?: string;
  toggle(): void;
  seek(seconds: number): void;
  playFrom(seconds: number): void;
  setRate(rate: number): void;
}

const renewalPauseMs = 60_000;
const changes = ["play", "pause", "emptied", "seeking", "timeupdate", "durationchange", "ratechange"];

export function usePlayback(file: LinkedFile | undefined): Playback {
  const [media, setMedia] = useState<HTMLMediaElement | null>(null);
  // A message that is loaded again has new links, which must not interrupt the playing.
  const [src, setSrc] = useState(file?.url);
  const [trouble, setTrouble] = useState(file ? undefined : "The file itself is not kept here.");
  const [, setSnapshot] = useState({});
  const history = useRef({ hasLoaded: false, wantsToPlay: false, renewedAt: 0 });
  const refresh = (): void => setSnapshot({});
  const isPlaying = media?.paused === false;

  /** A long recording outlasts its link, so a file that has played gets a new one and goes on where it was. */
  async function recover(media: HTMLMediaElement): Promise<void> {
    const { hasLoaded, renewedAt } = history.current;
    if (!hasLoaded) return setTrouble("This browser cannot play this file.");
    const url = Date.now() - renewedAt > renewalPauseMs && (await file?.renew().catch(() => undefined));
    history.current.renewedAt = Date.now();
    if (!url) return setTrouble("The playing broke off. Reload the page to try again.");
    // The listener may have moved on, or pressed Play, while the link was being renewed.
    const { currentTime } = media;
    const resume = (): void => {
      media.currentTime = currentTime;
      if (history.current.wantsToPlay) play();
    };
    media.addEventListener("loadedmetadata", resume, { once: true });
    if (url === media.src) media.load();
    else setSrc(url);
  }

  function play(): void {
    history.current.wantsToPlay = true;
    // A failure shows as the element's `error`, and a pause that comes first is none.
    media?.play().catch(() => undefined);
  }

  function pause(): void {
    history.current.wantsToPlay = false;
    media?.pause();
  }

  function seek(seconds: number): void {
    if (media) media.currentTime = seconds;
    refresh();
  }

  useEffect(() => {
    if (!media) return;
    const gone = new AbortController();
    const noteLoading = (): void => {
      history.current.hasLoaded ||= media.readyState > 0;
      refresh();
    };
    for (const type of [...changes, "loadedmetadata"]) media.addEventListener(type, noteLoading, gone);
    // Media keys go round our buttons. The pause that follows an `error` is the browser's, not the listener's.
    const notePlaying = ({ type }: Event): void => {
      if (!media.error) history.current.wantsToPlay = type === "play";
    };
    for (const type of ["play", "pause"]) media.addEventListener(type, notePlaying, gone);
    media.addEventListener("error", () => recover(media), gone);
    // Either may have happened before this effect.
    noteLoading();
    if (media.error) recover(media);
    return () => gone.abort();
  }, [media]);

  // `timeupdate` comes four times a second, which would skip short words.
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setInterval(refresh, 50);
    return () => clearInterval(timer);
  }, [isPlaying]);

  return {
    element: { src, preload: "metadata", ref: setMedia },
    seconds: media?.currentTime ?? 0,
    length: media && Number.isFinite(media.duration) ? media.duration : undefined,
    rate: media?.playbackRate ?? 1,
    isPlaying,
    trouble,
    toggle: () => (media?.paused ? play() : pause()),
    seek,
    playFrom(seconds) {
      seek(seconds);
      play();
    },
    setRate(rate) {
      if (media) media.playbackRate = media.defaultPlaybackRate = rate;
    },
  };
}
