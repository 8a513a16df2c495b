// The reference's search field, and its list of results.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Document } from "./openapi";
import { indexOf, search, type Entry } from "./search-index";

const MAX_QUERY_LENGTH = 100;
const MAX_RESULTS = 40;

export function SearchBox({ api, onPick }: { api: Document; onPick: (entry: Entry) => void }) {
  const index = useMemo(() => indexOf(api), [api]);
  const [query, setQuery] = useState("");
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(0);
  const found = useMemo(() => search(index, query), [index, query]);
  const shown = found.slice(0, MAX_RESULTS);
  const isExpanded = isOpen && query.trim() !== "";

  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: "nearest" });
  }, [active, query]);

  const pick = (entry: Entry | undefined) => {
    if (!entry) return;
    setOpen(false);
    onPick(entry);
  };
  const move = (by: number) => {
    if (isExpanded) setActive(Math.max(0, Math.min(active + by, shown.length - 1)));
    setOpen(true);
  };
  const keys: Record<string, () => void> = {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    Enter: () => pick(shown[active]),
    Escape: () => setOpen(false),
  };

  return (
    <div class="reference-search" role="search">
      <input
        type="text"
        role="combobox"
        aria-label="Search the reference"
        aria-controls="reference-results"
        aria-expanded={isExpanded}
        aria-activedescendant={isExpanded && shown[active] ? `result-${active}` : undefined}
        placeholder="Find a field, route or schema"
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        maxLength={MAX_QUERY_LENGTH}
        value={query}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setActive(0);
          setOpen(true);
        }}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
        onKeyDown={(event) => {
          if (!keys[event.key]) return;
          event.preventDefault();
          keys[event.key]?.();
        }}
      />
      {isExpanded && (
        // A press must not take the focus from the field, which would close the list under it.
        <div class="card" onMouseDown={(event) => event.preventDefault()}>
          <ul ref={list} id="reference-results" role="listbox" aria-label="Results">
            {shown.map((entry, at) => (
              <li
                key={at}
                id={`result-${at}`}
                role="option"
                aria-selected={at === active}
                onClick={() => pick(entry)}
              >
                <code>{entry.name}</code> <small>{entry.place}</small>
                <p>{entry.description.replaceAll("`", "")}</p>
              </li>
            ))}
          </ul>
          <p role="status" class="muted">
            {found.length === 0 && "Nothing has this name. Try a part of it."}
            {found.length > shown.length && `${found.length - shown.length} more. Type on.`}
          </p>
        </div>
      )}
    </div>
  );
}
