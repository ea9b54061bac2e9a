import { useEffect, useRef } from "preact/hooks";

/** The view was left by a click, and has been come back to. */
export const isReturn = (): boolean => typeof history.state?.top === "number";

/** As after a real navigation, a new view starts at its top, and Back returns to where the reader was. */
export function usePlace(place: string, main: { current: HTMLElement | null }): void {
  const shownPlace = useRef(place);

  useEffect(() => {
    history.scrollRestoration = "manual";
    const remember = (): void => history.replaceState({ top: scrollY }, "");
    addEventListener("click", remember, true);
    return () => removeEventListener("click", remember, true);
  }, []);

  useEffect(() => {
    if (shownPlace.current === place) return;
    shownPlace.current = place;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, history.state?.top ?? 0);
  }, [place]);
}
