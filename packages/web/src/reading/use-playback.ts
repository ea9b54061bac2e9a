import { useEffect, useRef, useState } from "preact/hooks";
import type { LinkedFile } from "../api/linked-file.ts";
import { type Trouble, useSource } from "./use-source.ts";

export interface Playback {
  /** To spread on an `audio` or `video` element. */
  element: { src?: string; preload: "metadata"; ref(element: HTMLMediaElement | null): void };
  seconds: number;
  /** Unset until the browser knows it. Of a note that a browser recorded, it may never. */
  length?: number;
  rate: number;
  isPlaying: boolean;
  trouble?: Trouble;
  toggle(): void;
  seek(seconds: number): void;
  playFrom(seconds: number): void;
  setRate(rate: number): void;
}

const changes = ["play", "pause", "emptied", "seeking", "timeupdate", "loadedmetadata", "durationchange", "ratechange"];

export function usePlayback(file: LinkedFile | undefined): Playback {
  const [media, setMedia] = useState<HTMLMediaElement | null>(null);
  const { src, trouble, mend } = useSource(file, "This browser cannot play this file.");
  const [, setSnapshot] = useState({});
  const history = useRef({ wantsToPlay: false, brokeOffAt: 0 });
  const refresh = (): void => setSnapshot({});
  const isPlaying = media?.paused === false;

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
    if (media?.error) history.current.brokeOffAt = seconds;
    refresh();
  }

  useEffect(() => {
    if (!media) return;
    const gone = new AbortController();
    for (const type of changes) media.addEventListener(type, refresh, gone);
    // A long recording outlasts its link. With the next one it goes on where the listener was, or has moved to since.
    const breakOff = (): void => {
      history.current.brokeOffAt ||= media.currentTime;
      mend();
    };
    const resume = (): void => {
      const { brokeOffAt, wantsToPlay } = history.current;
      history.current.brokeOffAt = 0;
      if (brokeOffAt) media.currentTime = brokeOffAt;
      if (wantsToPlay) play();
    };
    media.addEventListener("loadedmetadata", resume, gone);
    const giveWay = ({ target }: Event): void => {
      if (target !== media) pause();
    };
    document.addEventListener("play", giveWay, { capture: true, signal: gone.signal });
    // Media keys go round our buttons. The pause that follows an `error` is the browser's, not the listener's.
    const notePlaying = ({ type }: Event): void => {
      if (!media.error) history.current.wantsToPlay = type === "play";
    };
    for (const type of ["play", "pause"]) media.addEventListener(type, notePlaying, gone);
    media.addEventListener("error", breakOff, gone);
    // Either may have happened before this effect.
    refresh();
    if (media.error) breakOff();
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
