// JSON as a tree. A branch is rendered only while it is open.
import { useState } from "preact/hooks";

const MOST_CHILDREN = 100;

interface Props {
  name: string;
  value: unknown;
  /** How many levels start open. */
  depth: number;
}

export function JsonTree({ name, value, depth }: Props) {
  const [isOpen, setOpen] = useState(depth > 0);
  const entries: [string, unknown][] =
    typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length === 0) {
    return (
      <div class="json-leaf">
        {name}: <span class={typeof value}>{JSON.stringify(value)}</span>
      </div>
    );
  }
  return (
    <details class="json" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {name} <small>{Array.isArray(value) ? `[${entries.length}]` : "{…}"}</small>
      </summary>
      {isOpen &&
        entries
          .slice(0, MOST_CHILDREN)
          .map(([key, child]) => <JsonTree key={key} name={key} value={child} depth={depth - 1} />)}
      {isOpen && entries.length > MOST_CHILDREN && (
        <div class="json-leaf">and {entries.length - MOST_CHILDREN} more</div>
      )}
    </details>
  );
}
