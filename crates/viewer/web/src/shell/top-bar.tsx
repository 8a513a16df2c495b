// The bar at the top of every page.
import type { ComponentChildren } from "preact";
import logo from "./logo.svg";
import { LOBBY_LINK } from "./route";

export function TopBar({ children }: { children?: ComponentChildren }) {
  return (
    <header class="top-bar">
      <a class="brand" href={LOBBY_LINK} aria-label="tickpit lobby">
        <img src={logo} alt="" width={26} height={26} />
        <span>tickpit</span>
      </a>
      {children}
    </header>
  );
}
