// A side's emblem in its colour, and a name that wears it.
import type { SideStyle } from "../scene/sides";

export function Emblem({ sideStyle }: { sideStyle: SideStyle }) {
  return (
    <svg class="emblem" viewBox="-1 -1 2 2" aria-hidden="true">
      <path d={sideStyle.emblem} fill={sideStyle.color} />
    </svg>
  );
}

export function Name({ sideStyle, text }: { sideStyle: SideStyle; text: string }) {
  return (
    <span class="name" style={{ color: sideStyle.color }} title={text}>
      <Emblem sideStyle={sideStyle} />
      <bdi>{text}</bdi>
    </span>
  );
}
