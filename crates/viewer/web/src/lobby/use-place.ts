// Returns to the link by which a page was left. The browser cannot, since the lists load later.
import { useLayoutEffect } from "preact/hooks";

const LINKS = ":is(.cards, .match-list) a";

interface Place {
  href: string;
  /** How far down the window the link was. */
  top: number;
}

/** Notes the link in the page's entry of the history. */
export function notePlace({ target }: MouseEvent): void {
  const link = target instanceof Element ? target.closest<HTMLAnchorElement>(LINKS) : null;
  if (!link) return;
  const place: Place = { href: link.href, top: link.getBoundingClientRect().top };
  history.replaceState({ place }, "");
}

/** Once the page has loaded, scrolls the noted link to where it was, whatever has come in above it. */
export function useReturnToPlace(hasLoaded: boolean): void {
  useLayoutEffect(() => {
    const place = (history.state as { place?: Place } | null)?.place;
    if (!hasLoaded || !place) return;
    history.replaceState(null, "");
    const links = [...document.querySelectorAll<HTMLAnchorElement>(LINKS)];
    const link = links.find(({ href }) => href === place.href);
    if (link) scrollBy(0, link.getBoundingClientRect().top - place.top);
  }, [hasLoaded]);
}
