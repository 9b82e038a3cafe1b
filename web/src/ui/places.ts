// Where the reader was on each screen. Every example leads away from the manual or the gallery, and back.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const places = new Map<string, { address: string; top: number }>();

/** Only the manual has pages to come back to. */
export const addressOf = (screen: string): string =>
  (screen === "manual" && places.get(screen)?.address) || `#${screen}`;

/** Scrolls `main` back when a screen opens at the address at which it was left. */
export function useKeptPlace(main: RefObject<HTMLElement | null>, route: string[]): void {
  const [screen = ""] = route;
  const address = `#${route.map(encodeURIComponent).join("/")}`;
  useLayoutEffect(() => {
    const left = places.get(screen);
    if (left?.address === address) main.current?.scrollTo(0, left.top);
  }, [screen]);
  useLayoutEffect(() => {
    const box = main.current;
    const note = (): unknown => box?.isConnected && places.set(screen, { address, top: box.scrollTop });
    note();
    // A click may lead away before the scroll that came with it is told of.
    const listening = new AbortController();
    for (const type of ["scroll", "click"])
      box?.addEventListener(type, note, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [address]);
}
