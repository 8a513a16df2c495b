// Picks the page for the address.
import { useErrorBoundary } from "preact/hooks";
import { LeaguePage } from "../league/league-page";
import { Lobby } from "../lobby/lobby";
import { messageOf } from "../net/api";
import { withoutRoot } from "../net/root";
import { PlayPage } from "../play/play-page";
import { Reference } from "../reference/reference";
import { ReplayPage } from "../replay/replay-page";
import { useDroppedFile } from "../replay/use-dropped-file";
import { WatchPage } from "../watch/watch-page";
import { useHost } from "./host";
import { Notice } from "./notice";
import { useRoute } from "./route";

function Page() {
  const route = useRoute();
  const host = useHost(route.view !== "replay");
  const [file, openFile] = useDroppedFile();
  const path = withoutRoot(location.pathname);
  const watched = /^\/watch\/([^/]+)/.exec(path)?.[1];
  const played = route.view === "play" && route.query.get("arena");

  if (route.view === "replay") {
    return <ReplayPage query={route.query} file={file} onFile={openFile} token={host.token} />;
  }
  if (watched) return <WatchPage arenaId={decodeURIComponent(watched)} route={route} host={host} />;
  if (route.view === "league")
    return <LeaguePage key={route.query.get("name")} query={route.query} />;
  if (path === "/docs") return <Reference />;
  if (played) return <PlayPage key={played} arenaId={played} />;
  return <Lobby host={host} onFile={openFile} />;
}

export function App() {
  const [error] = useErrorBoundary((caught) => console.error(caught)) as [unknown, unknown];
  if (!error) return <Page />;
  return (
    <Notice title="This cannot be shown">
      <p role="alert">{messageOf(error)}</p>
    </Notice>
  );
}
