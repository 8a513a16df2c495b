// Finds out what the visitor may see of an arena, and shows that.
import { useEffect, useState } from "preact/hooks";
import { arenaPath } from "../net/api";
import { useResource } from "../net/use-resource";
import type { Host } from "../shell/host";
import { ConnectionBanner, Failure, Notice } from "../shell/notice";
import type { Route } from "../shell/route";
import { keepToken, keptToken } from "../shell/tab-token";
import { TokenForm } from "../shell/token-form";
import type { ArenaSummary, Identity } from "../wire/api";
import { ClosedArena } from "./closed-arena";
import { OnlookerScreen } from "./onlooker-screen";
import { SpectatorScreen } from "./spectator-screen";

function dropTokenFromAddress(): void {
  history.replaceState(null, "", location.pathname + location.hash);
}

export function WatchPage({ arenaId, route, host }: { arenaId: string; route: Route; host: Host }) {
  const path = arenaPath(arenaId);
  const [ownToken, setOwnToken] = useState(
    () => new URLSearchParams(location.search).get("token") ?? keptToken(path),
  );
  const token = ownToken ?? host.token;
  const identity = useResource<Identity>("/api/whoami", token);
  const arena = useResource<ArenaSummary>(path);
  const role = identity.refusal ? undefined : identity.data?.role;
  const [wasOver, setWasOver] = useState<boolean>();
  const hasReplay = arena.data && arena.data.keep && arena.data.state.phase === "ended";

  useEffect(() => setWasOver((known) => known ?? hasReplay), [hasReplay]);
  // A spectator's link is made to be shared. The host's token is not.
  useEffect(() => {
    if (role !== "host" || !ownToken) return;
    keepToken(path, ownToken);
    dropTokenFromAddress();
  }, [role, path, ownToken]);

  if (arena.refusal) return <ClosedArena arenaId={arenaId} token={token} />;
  if (!arena.data || !(identity.data ?? identity.refusal)) {
    return <ConnectionBanner isLost={arena.isLost ?? identity.isLost} />;
  }

  const isOwnToken = role === "host" || (role && identity.data?.arenaId === arenaId);
  const shared = { arena, summary: arena.data };
  if (isOwnToken && role === "onlooker") {
    return (wasOver ?? hasReplay) ? (
      <ClosedArena arenaId={arenaId} token={token} />
    ) : (
      <OnlookerScreen {...shared} token={token} />
    );
  }
  const isAdmitted = isOwnToken && role !== "player";
  if (isAdmitted || arena.data.spectators === "public") {
    return (
      <SpectatorScreen
        {...shared}
        route={route}
        token={isAdmitted ? token : undefined}
        hostToken={role === "host" ? token : host.token}
      />
    );
  }
  const take = (typed: string) => {
    keepToken(path, typed);
    dropTokenFromAddress();
    setOwnToken(typed);
  };
  return (
    <Notice title="This arena takes a token">
      <p>Spectators see through fog, so it takes the arena’s spectator token, or the host’s.</p>
      <Failure
        message={token && "That token does not open it. If it was cut short, copy all of it again."}
      />
      <TokenForm label="Token" action="Watch" onToken={take} />
    </Notice>
  );
}
