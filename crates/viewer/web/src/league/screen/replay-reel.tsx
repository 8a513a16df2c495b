// Plays a season's recent matches one after another.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { dateTime } from "../../hud/wording";
import { Playback } from "../../replay/playback";
import { useThrottled } from "../../shell/use-throttled";
import { MatchStage } from "./match-stage";
import type { Playlist, Showing } from "./playlist";

const RETRY_MS = 2000;

export function ReplayReel({ playlist }: { playlist: Playlist }) {
  const [wanted, setWanted] = useState(0);
  // The last match stays, with its verdict, until the next has loaded.
  const [loaded, setLoaded] = useState<{ turn: number; showing: Showing | undefined }>();

  useEffect(() => {
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const load = async () => {
      const showing = await playlist.next(stop.signal).catch(() => undefined);
      if (stop.signal.aborted) return;
      setLoaded({ turn: wanted, showing });
      if (!showing) timer = setTimeout(() => void load(), RETRY_MS);
    };
    void load();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [playlist, wanted]);

  if (!loaded?.showing) {
    return (
      <p class="screen-idle">{loaded && "Waiting for a finished match with a public replay"}</p>
    );
  }
  return <Replay key={loaded.turn} {...loaded.showing} onDone={() => setWanted(loaded.turn + 1)} />;
}

function Replay({ match, recording, onDone }: Showing & { onDone: () => void }) {
  const { track, result } = recording;
  const [playback] = useState(() => new Playback(track));
  const [{ scene, tick }, publish] = useThrottled(playback.position);
  useLayoutEffect(() => {
    playback.onChange = publish;
  }, [playback, publish]);
  const chips = (
    <>
      <span class="chip replay">replay</span>
      <span class="chip">{dateTime(match.startedAtMs)}</span>
      <span class="chip">{match.kind}</span>
    </>
  );
  return (
    <MatchStage
      {...{ match, scene, result, chips, onDone }}
      source={playback}
      isOver={tick >= track.lastTick}
    />
  );
}
