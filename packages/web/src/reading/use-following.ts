import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** More than playing advances between two looks at the clock. */
const jumpSeconds = 2;
/** A phone has the sections there. */
const bottomBarPixels = 72;

/** Keeps the lit word in sight, unless the reader has scrolled away from it. A seek brings it back. */
export function useFollowing(
  box: { current: HTMLElement | null },
  seconds: number,
  litWord: string,
): { isAway: boolean; comeBack(): void } {
  const [isAway, setAway] = useState(false);
  const last = useRef<{ seconds: number; place?: string }>({ seconds });

  function show(isForced: boolean): void {
    const { current: scroller } = box;
    const lit = scroller?.querySelector(".current mark, .current .gap");
    if (!scroller || !lit) return;
    // Beside a video the page stays where it is, since that is what the viewer looks at.
    const movesPage = !scroller.closest(".halves");
    const placeNow = (): string => `${scroller.scrollTop} ${movesPage && scrollY}`;
    const [word, frame] = [lit.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const isOnScreen = word.top >= 0 && word.top < innerHeight - bottomBarPixels - 40;
    const isInSight = word.top >= frame.top && word.top < frame.bottom - 40 && (isOnScreen || !movesPage);
    const hasMoved = last.current.place !== undefined && last.current.place !== placeNow();
    const staysAway = !isInSight && !isForced && (isAway || hasMoved);
    if (!isInSight && !staysAway) {
      scroller.scrollTop += word.top - frame.top - scroller.clientHeight / 4;
      if (movesPage) lit.scrollIntoView({ block: "nearest" });
    }
    last.current.place = placeNow();
    setAway(staysAway);
  }

  const hasJumped = Math.abs(seconds - last.current.seconds) > jumpSeconds;
  last.current.seconds = seconds;
  useLayoutEffect(() => show(hasJumped), [litWord]);
  return { isAway, comeBack: () => show(true) };
}
