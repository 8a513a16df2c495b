// A side's emblem in its colour, and a name that wears it.
import type { Livery } from "../scene/sides";

export function Emblem({ livery }: { livery: Livery }) {
  return (
    <svg class="emblem" viewBox="-1 -1 2 2" aria-hidden="true">
      <path d={livery.emblem} fill={livery.color} />
    </svg>
  );
}

export function Name({ livery, text }: { livery: Livery; text: string }) {
  return (
    <span class="name" style={{ color: livery.color }} title={text}>
      <Emblem livery={livery} />
      <bdi>{text}</bdi>
    </span>
  );
}
