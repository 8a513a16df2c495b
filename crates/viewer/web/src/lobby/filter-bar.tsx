// The fields that narrow the lobby's arenas and matches.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { changeAddress, MOST_SEARCH_CHARACTERS, searchText, type Filters } from "./address";

/** A search waits for a pause this long in the typing. */
const PAUSE_MS = 250;

interface Props {
  filters: Filters;
  leagues: string[];
  hasLoaded: boolean;
}

export function FilterBar({ filters: { player, arena, league }, leagues, hasLoaded }: Props) {
  const filter = (change: Partial<Filters>) =>
    changeAddress({ ...change, arenas: undefined, since: undefined });
  // A link may name a league that the server does not have.
  const options = [...new Set([...leagues, league])].filter(Boolean);
  const isFiltered = Boolean(player || arena || league);

  // A link with filters opens at what they found. The page must first be long enough to scroll.
  const bar = useRef<HTMLDivElement>(null);
  const opensHere = useRef(isFiltered);
  useLayoutEffect(() => {
    if (!hasLoaded) return;
    if (opensHere.current && scrollY === 0) bar.current?.scrollIntoView();
    opensHere.current = false;
  }, [hasLoaded]);

  return (
    <div ref={bar} class="form filters" role="search" aria-label="Arenas and matches">
      <SearchField
        label="Player"
        hint="Part of a name"
        value={player}
        onSearch={(text) => filter({ player: text })}
      />
      <SearchField
        label="Arena"
        hint="Part of a name or id"
        value={arena}
        onSearch={(text) => filter({ arena: text })}
      />
      {options.length > 0 && (
        <label>
          <span>League (finished matches)</span>
          <select
            value={league}
            onChange={(event) => filter({ league: event.currentTarget.value })}
          >
            <option value="">Any, or none</option>
            {options.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      )}
      <button disabled={!isFiltered} onClick={() => filter({ player: "", arena: "", league: "" })}>
        Clear the filters
      </button>
    </div>
  );
}

interface FieldProps {
  label: string;
  hint: string;
  value: string;
  onSearch: (text: string) => void;
}

function SearchField({ label, hint, value, onSearch }: FieldProps) {
  const [typed, setTyped] = useState(value);
  const latest = useRef({ onSearch, sent: value });
  latest.current.onSearch = onSearch;
  useLayoutEffect(() => {
    // The echo of this field's own search must not undo what has been typed since.
    if (value !== latest.current.sent) setTyped((latest.current.sent = value));
  }, [value]);
  const send = (text: string) => {
    const wanted = searchText(text);
    if (wanted !== latest.current.sent) latest.current.onSearch((latest.current.sent = wanted));
  };
  useEffect(() => {
    const timer = setTimeout(() => send(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <label>
      <span>{label}</span>
      <input
        type="search"
        value={typed}
        placeholder={hint}
        maxLength={MOST_SEARCH_CHARACTERS}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={(event) => send(event.currentTarget.value)}
      />
    </label>
  );
}
