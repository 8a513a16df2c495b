// Finds out what the visitor may see of an arena, and shows that.
import { arenaPath } from "../net/api";
import { useResource } from "../net/use-resource";
import { Form } from "../shell/form";
import type { Host } from "../shell/host";
import { ConnectionBanner, Failure, Notice } from "../shell/notice";
import { watchLink, type Route } from "../shell/route";
import type { ArenaSummary, Identity } from "../wire/api";
import { ClosedArena } from "./closed-arena";
import { OnlookerScreen } from "./onlooker-screen";
import { SpectatorScreen } from "./spectator-screen";

export function WatchPage({ arenaId, route, host }: { arenaId: string; route: Route; host: Host }) {
  const token = new URLSearchParams(location.search).get("token") ?? host.token;
  const identity = useResource<Identity>("/api/whoami", token);
  const arena = useResource<ArenaSummary>(arenaPath(arenaId));

  if (arena.refusal) return <ClosedArena arenaId={arenaId} token={token} />;
  if (!arena.data || !(identity.data ?? identity.refusal)) {
    return <ConnectionBanner isLost={arena.isLost ?? identity.isLost} />;
  }

  const role = identity.refusal ? undefined : identity.data?.role;
  const isOwnToken = role === "host" || (role && identity.data?.arenaId === arenaId);
  const shared = { arena, summary: arena.data };
  if (isOwnToken && role === "onlooker") return <OnlookerScreen {...shared} token={token} />;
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
  return (
    <Notice title="This arena takes a token">
      <p>Spectators see through fog, so it takes the arena’s spectator token, or the host’s.</p>
      <Failure message={token && "The token in this link does not open it."} />
      <Form
        action="Watch"
        onSubmit={(field) => location.assign(watchLink(arenaId, field("token")))}
      >
        <label class="wide">
          <span>Token</span>
          <input name="token" type="password" autocomplete="off" required />
        </label>
      </Form>
    </Notice>
  );
}
