// What follows a list of matches: the way to earlier ones.
import { MOST_SHOWN, type ShownPart } from "../net/use-history";

interface Props {
  part: ShownPart<unknown>;
  onPage: (since: number) => void;
}

export function EarlierButton({ part: { matches, hasEarlier, earlierSince }, onPage }: Props) {
  if (!hasEarlier) return null;
  if (matches.length >= MOST_SHOWN) {
    return <p class="empty">The list stops at the latest {MOST_SHOWN.toLocaleString()} matches.</p>;
  }
  const isLoading = earlierSince === undefined;
  return (
    <button
      aria-busy={isLoading}
      aria-disabled={isLoading}
      onClick={() => isLoading || onPage(earlierSince)}
    >
      Earlier matches
    </button>
  );
}
