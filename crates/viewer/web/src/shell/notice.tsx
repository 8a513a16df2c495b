// A page that has only one thing to say or ask.
import type { ComponentChildren } from "preact";
import { LOBBY_LINK } from "./route";
import { TopBar } from "./top-bar";

export function Notice({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <>
      <TopBar />
      <main class="notice">
        <section class="card">
          <h1>{title}</h1>
          {children}
          <a href={LOBBY_LINK}>Back to the lobby</a>
        </section>
      </main>
    </>
  );
}

export function Failure({ message }: { message: string | undefined }) {
  return message ? (
    <p class="failure" role="alert">
      {message}
    </p>
  ) : null;
}

interface BannerProps {
  isLost: boolean | undefined;
  /** Why the server, which is there, refuses a stream. */
  refusal?: string | undefined;
}

export function ConnectionBanner({ isLost, refusal }: BannerProps) {
  return isLost || refusal ? (
    <div class="connection-banner" role="alert">
      {refusal ?? "Connection lost."} Trying again…
    </div>
  ) : null;
}
