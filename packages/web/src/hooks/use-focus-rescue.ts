import { useEffect } from "preact/hooks";

/** When what has the focus goes away, the nearest thing around it takes over, so the keyboard goes on from there. */
export function useFocusRescue(): void {
  useEffect(() => {
    let path: EventTarget[] = [];
    const gone = new AbortController();
    const remember = (event: Event): void => {
      path = event.composedPath();
    };
    addEventListener("focusin", remember, gone);
    const observer = new MutationObserver(() => {
      if (document.activeElement !== document.body) return;
      const nearest = path.find((node) => node instanceof HTMLElement && node.isConnected);
      if (!(nearest instanceof HTMLElement) || nearest === path[0]) return;
      const heir = nearest.querySelector("main") ?? nearest;
      if (!heir.hasAttribute("tabindex")) heir.tabIndex = -1;
      heir.focus({ preventScroll: true });
    });
    observer.observe(document.body, { childList: true, subtree: true });
    return () => {
      gone.abort();
      observer.disconnect();
    };
  }, []);
}
