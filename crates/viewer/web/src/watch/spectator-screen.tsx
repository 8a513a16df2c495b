// A live arena with no fog, and its three tabs: tactical, as a unit sees it, and chase.
import { useEffect, useMemo, useState } from "preact/hooks";
import { ChaseHost } from "../hud/chase-host";
import { Feed } from "../hud/feed";
import { MatchLayout, Section } from "../hud/match-layout";
import { Briefing, ScoreStrip } from "../hud/score-strip";
import { Scoreboard } from "../hud/scoreboard";
import { UnitCard } from "../hud/unit-card";
import { tabNamed, unitFor, ViewTabs } from "../hud/view-tabs";
import { HostControls } from "../lobby/host-controls";
import { JoinCommand } from "../lobby/join-command";
import { isJoinable } from "../lobby/seating";
import type { Resource } from "../net/use-resource";
import { ConnectionBanner } from "../shell/notice";
import { hashOf, type Route } from "../shell/route";
import { Board } from "../tactical/board";
import { Camera } from "../tactical/camera";
import type { ArenaSummary } from "../wire/api";
import { DelayChip, delayFor } from "./delay";
import { liveStage } from "./live-stage";
import { OnlookerScreen } from "./onlooker-screen";
import { Outcome } from "./outcome";
import { useSpectator } from "./use-spectator";

const REFRESH_MS = 2000;

interface Props {
  arena: Resource<ArenaSummary>;
  summary: ArenaSummary;
  route: Route;
  token: string | undefined;
  hostToken: string | undefined;
}

export function SpectatorScreen({ arena, summary, route, token, hostToken }: Props) {
  const { arenaId } = summary;
  const stream = useSpectator(arenaId, token, arena.refresh);
  const { link } = stream;
  const delay = delayFor(summary, token);
  // A delayed stream is silent at the start of each match, so only the summary tells of a rematch.
  const isBehind = !stream.state || stream.state.generation < summary.state.generation;
  const isWaiting = delay > 0 && isBehind && link !== "gone";
  const { scene, state = summary.state, result }: Partial<typeof stream> = isWaiting ? {} : stream;
  const needsSummary = delay > 0 && (isWaiting || result !== undefined);
  const { refresh } = arena;
  useEffect(() => {
    const timer = needsSummary ? setInterval(refresh, REFRESH_MS) : undefined;
    return () => clearInterval(timer);
  }, [needsSummary, refresh]);
  // Only the summary says whether a seat is free.
  const cast = scene && `${state.generation} ${state.phase === "lobby" && scene.units.length}`;
  useEffect(() => {
    if (cast) refresh();
  }, [cast, refresh]);
  const [camera] = useState(() => new Camera());
  const [isChaseLost, setChaseLost] = useState(false);

  const tab = tabNamed(route.view);
  const units = scene?.units ?? [];
  const pickedId = unitFor(tab, route.query.get("unit"), units);
  const pick = (unit: string | undefined) => location.replace(hashOf(tab, { unit }));
  const linkTo = (view: string) => hashOf(view, { unit: pickedId });
  const bar = <ViewTabs {...{ tab, pickedId, linkTo }} entrants={units} onPick={pick} />;
  const stage = useMemo(
    () => pickedId && liveStage(arenaId, pickedId, token),
    [arenaId, pickedId, token],
  );
  const foot = hostToken && link !== "gone" && (
    <HostControls arena={{ ...summary, state }} token={hostToken} />
  );
  if (tab === "unit" && pickedId && link !== "gone") {
    const seat = { arena, summary, token, bar, foot };
    return <OnlookerScreen key={pickedId} unit={pickedId} {...seat} />;
  }

  const isChasing = tab === "chase" && scene && stage && link !== "gone";
  const panel = scene && (
    <>
      <Briefing scene={scene} />
      <Scoreboard scene={scene} entrants={units} pickedId={pickedId} onPick={pick} />
      <UnitCard scene={scene} id={pickedId} />
      {isJoinable({ ...summary, state }) && (
        <Section title="Join with a bot">
          <JoinCommand arena={summary} />
        </Section>
      )}
      <Feed events={stream.feed} scene={scene} entrants={units} />
    </>
  );
  return (
    <MatchLayout
      name={summary.name}
      mode={summary.mode}
      scene={scene}
      status={state.phase}
      chips={<DelayChip seconds={delay} />}
      {...{ bar, foot, panel }}
    >
      {isChasing ? (
        <ChaseHost feed={stage} token={token} sides={scene.sides} onLoss={setChaseLost} />
      ) : (
        <Board
          source={stream.timeline}
          camera={camera}
          use="watching"
          pickedId={pickedId}
          onPick={pick}
        />
      )}
      {scene && <ScoreStrip scene={scene} entrants={units} />}
      {isWaiting ? (
        <p class="caption waiting" role="status">
          Spectators see this match {delay} s late. It shows here once it has run that long.
        </p>
      ) : (
        <Outcome {...{ summary, state, link, scene, result, token }} />
      )}
      <ConnectionBanner isLost={link === "lost" || isChaseLost} refusal={stream.refusal} />
    </MatchLayout>
  );
}
