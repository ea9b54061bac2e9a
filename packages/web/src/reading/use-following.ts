import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** More than playing advances between two looks at the clock. */
const jumpSeconds = 2;

/** Keeps the lit word in sight, unless the reader has scrolled away from it. A seek brings it back. */
export function useFollowing(
  box: { current: HTMLElement | null },
  seconds: number,
  litWord: string,
): { isAway: boolean; comeBack(): void } {
  const [isAway, setAway] = useState(false);
  const last = useRef({ seconds, scrollTop: 0 });

  function show(isForced: boolean): void {
    const { current: scroller } = box;
    const lit = scroller?.querySelector(".current mark, .current .gap");
    if (!scroller || !lit) return;
    const top = lit.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    const isInSight = top >= 0 && top < scroller.clientHeight - 40;
    const staysAway = !isInSight && !isForced && (isAway || scroller.scrollTop !== last.current.scrollTop);
    if (!isInSight && !staysAway) scroller.scrollTop += top - scroller.clientHeight / 4;
    last.current.scrollTop = scroller.scrollTop;
    setAway(staysAway);
  }

  const hasJumped = Math.abs(seconds - last.current.seconds) > jumpSeconds;
  last.current.seconds = seconds;
  useLayoutEffect(() => show(hasJumped), [litWord]);
  return { isAway, comeBack: () => show(true) };
}
