// The lobby's open arenas.
import type { Resource } from "../net/use-resource";
import type { ArenaSummary, Template } from "../wire/api";
import { changeAddress, type LobbyAddress } from "./address";
import { ArenaCard } from "./arena-card";
import { listArenas, refreshInPlace, type Entry } from "./arena-list";
import { Shelf } from "./shelf";
import { useHeld } from "./use-held";

const PAGE_SIZE = 12;

interface Props {
  arenas: Resource<ArenaSummary[]>;
  templates: Template[] | undefined;
  address: LobbyAddress;
  token: string | undefined;
  /** The arena that the host has just made, which is not kept waiting. */
  createdId: string | undefined;
  onChange: () => void;
}

export function ArenaShelf({ arenas, templates, address, token, createdId, onChange }: Props) {
  const { player, showsReserved } = address;
  const fresh = arenas.data && listArenas(arenas.data, address);
  const hasCreated = (entries: Entry[]) => entries.some(({ arena }) => arena.arenaId === createdId);
  const held = useHeld(fresh, (last, latest) =>
    hasCreated(latest) && !hasCreated(last) ? latest : refreshInPlace(last, arenas.data ?? []),
  );

  const most = Math.max(address.arenas ?? 0, PAGE_SIZE);
  const listedOf = (entries: Entry[] | undefined) =>
    entries?.filter(({ isSetAside }) => showsReserved || !isSetAside);
  const listed = listedOf(held.value);
  const shown = listed?.slice(0, most);
  const reserved = held.value?.filter(({ isSetAside }) => isSetAside).length ?? 0;
  const idsOf = (entries: Entry[] = []) => new Set(entries.map(({ arena }) => arena.arenaId));
  const shownIds = idsOf(shown);
  const isStale =
    shown?.some(({ isClosed }) => isClosed) ||
    [...idsOf(listedOf(fresh)?.slice(0, most))].some((id) => !shownIds.has(id));

  return (
    <Shelf
      title="Open arenas"
      sectionRef={held.ref}
      onUpdate={isStale ? held.update : undefined}
      tools={
        reserved > 0 && (
          <button
            aria-pressed={showsReserved}
            onClick={() => changeAddress({ showsReserved: !showsReserved })}
          >
            Show {reserved} with reserved seats
          </button>
        )
      }
      whenEmpty={
        player || address.arena
          ? "No open arena fits the filters."
          : `No arena is open${reserved > 0 ? " to visitors" : ""}. Play a template, or ${token ? "create an arena from one" : "sign in and create one"}.`
      }
      cards={shown?.map(({ arena, isClosed }) => (
        <ArenaCard
          key={arena.arenaId}
          {...{ arena, isClosed, token, onChange }}
          sought={player}
          template={templates?.find(({ name }) => name === arena.name)}
        />
      ))}
    >
      {listed && listed.length > most && (
        <button onClick={() => changeAddress({ arenas: most + PAGE_SIZE })}>
          More of the {listed.length} arenas
        </button>
      )}
    </Shelf>
  );
}
