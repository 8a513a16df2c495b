// The lobby's finished matches.
import { useMemo } from "preact/hooks";
import { withQuery } from "../net/query";
import {
  matchesAfter,
  shownPart,
  useHistory,
  type History,
  type Listing,
} from "../net/use-history";
import type { Resource } from "../net/use-resource";
import { FilePicker } from "../replay/file-picker";
import { Failure } from "../shell/notice";
import type { FinishedMatch } from "../wire/api";
import { changeAddress, type LobbyAddress } from "./address";
import { EarlierButton } from "./earlier-button";
import { MatchCard } from "./match-card";
import { Shelf } from "./shelf";
import { useHeld } from "./use-held";

type Finished = History<FinishedMatch>;

const LISTING: Listing<FinishedMatch> = {
  pageSize: 12,
  refreshMs: 4000,
  timeOf: (match) => match.endedAtMs,
};

export function useFinished(address: LobbyAddress, token: string | undefined) {
  const { player, arena, league, since } = address;
  return useHistory(LISTING, withQuery("/api/matches", { player, arena, league }), token, since);
}

/** A held list takes no later matches, but must take earlier ones, for the sake of paging. */
function withEarlier(held: Finished, fresh: Finished): Finished {
  const ids = new Set(fresh.matches.map(({ sessionId }) => sessionId));
  // The host may have deleted the last of them.
  const common = held.matches.filter(({ sessionId }) => ids.has(sessionId));
  if (common.length === 0 || held.nextCursor === undefined) return held;
  return { ...fresh, matches: [...held.matches, ...matchesAfter({ matches: common }, fresh)] };
}

interface Props {
  finished: Resource<Finished>;
  address: LobbyAddress;
  token: string | undefined;
  onFile: (file: File) => void;
}

export function MatchShelf({ finished, address, token, onFile }: Props) {
  const { player, arena, league, since } = address;
  const held = useHeld(finished.data, withEarlier);
  const part = held.value && shownPart(LISTING, held.value, since);
  const isStale = finished.data?.matches[0]?.sessionId !== part?.matches[0]?.sessionId;
  return (
    <Shelf
      title="Finished matches"
      sectionRef={held.ref}
      onUpdate={isStale ? held.update : undefined}
      tools={<FilePicker onFile={onFile} />}
      whenEmpty={
        player || arena || league
          ? "No finished match fits the filters."
          : "No match has finished yet. A replay file can be dropped anywhere on this page."
      }
      cards={part?.matches.map((match) => (
        <SteadyCard key={match.sessionId} {...{ match, token }} sought={player} />
      ))}
    >
      {part && <EarlierButton part={part} onPage={(time) => changeAddress({ since: time })} />}
      <Failure message={finished.refusal?.message} />
    </Shelf>
  );
}

/** There may be a thousand cards, and the lobby renders every second or two. */
function SteadyCard({ match, token, sought }: Parameters<typeof MatchCard>[0]) {
  return useMemo(() => <MatchCard {...{ match, token, sought }} />, [match, token, sought]);
}
