// The front page: open arenas, finished matches, and the templates to play or host.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { urlOf } from "../net/root";
import { useAttempt } from "../net/use-attempt";
import { useResource } from "../net/use-resource";
import { QuickPlayForm } from "../play/seat-forms";
import { FilePicker } from "../replay/file-picker";
import { Dialog } from "../shell/dialog";
import type { Host } from "../shell/host";
import { ConnectionBanner, Failure } from "../shell/notice";
import { useTitle } from "../shell/route";
import { SignIn } from "../shell/sign-in";
import { TopBar } from "../shell/top-bar";
import type { ArenaSummary, Template } from "../wire/api";
import type { League } from "../wire/league";
import { listArenas } from "./arena-list";
import { ArenaCard, LeagueCard, MatchCard, TemplateCard } from "./cards";
import { CreateDialog } from "./create-dialog";
import { canBeFeatured, FeaturedMatch } from "./featured-match";
import { useMatches } from "./use-matches";

const REFRESH_MS = 2000;
const LEAGUES_REFRESH_MS = 10_000;
const ARENAS_AT_A_TIME = 12;

interface ShelfProps {
  title: string;
  tools?: ComponentChildren;
  /** Undefined until they have loaded. */
  cards: ComponentChildren[] | undefined;
  whenEmpty?: string;
  children?: ComponentChildren;
}

function Shelf({ title, tools, cards, whenEmpty, children }: ShelfProps) {
  return (
    <section class="shelf" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {cards?.length === 0 && <p class="empty">{whenEmpty}</p>}
      <div class="cards">{cards}</div>
      {children}
    </section>
  );
}

export function Lobby({ host, onFile }: { host: Host; onFile: (file: File) => void }) {
  useTitle("Lobby");
  const { token } = host;
  const arenas = useResource<ArenaSummary[]>("/api/arenas", token, REFRESH_MS);
  const templates = useResource<Template[]>("/api/templates").data;
  const leagues = useResource<League[]>("/api/leagues", undefined, LEAGUES_REFRESH_MS).data ?? [];
  const finished = useMatches(token);
  const paging = useAttempt();
  const [mostArenas, setMostArenas] = useState(ARENAS_AT_A_TIME);
  const [showsReserved, setShowsReserved] = useState(false);
  const [chosen, setChosen] = useState<{ template: Template; to: "play" | "create" }>();

  const featured = arenas.data?.find(canBeFeatured);
  const { general, reserved } = listArenas(arenas.data ?? []);
  const listed = arenas.data && (showsReserved ? [...general, ...reserved] : general);
  const refresh = () => {
    arenas.refresh();
    finished.refresh();
  };
  const templateCards = (isScenario: boolean) =>
    templates
      ?.filter((template) => template.scenario === isScenario)
      .sort((a, b) => (isScenario ? a.description.localeCompare(b.description) : 0))
      .map((template) => (
        <TemplateCard
          key={template.name}
          template={template}
          onPlay={() => setChosen({ template, to: "play" })}
          onCreate={token ? () => setChosen({ template, to: "create" }) : undefined}
        />
      ));
  const { loadEarlier } = finished;
  const closeDialog = () => setChosen(undefined);

  return (
    <>
      <TopBar>
        <nav class="links">
          <a href={urlOf("/docs")}>API reference</a>
        </nav>
        <SignIn host={host} />
      </TopBar>
      <ConnectionBanner isLost={arenas.isLost} />
      <main class="lobby">
        <Failure message={host.notice} />
        <section class="hero" aria-label="Quick duel">
          <div>
            <h1>
              Write a bot. <em>Send it into the pit.</em>
            </h1>
            <p>
              Each program drives one unit through the fog, twenty steps a second. Watch them fight,
              see what yours sees, or take the controls yourself.
            </p>
            <QuickPlayForm />
          </div>
          {featured && <FeaturedMatch key={featured.arenaId} arena={featured} />}
        </section>
        {leagues.length > 0 && (
          <Shelf
            title="Leagues"
            cards={leagues.map((league) => (
              <LeagueCard key={league.name} league={league} />
            ))}
          />
        )}
        <Shelf
          title="Open arenas"
          tools={
            reserved.length > 0 && (
              <button aria-pressed={showsReserved} onClick={() => setShowsReserved(!showsReserved)}>
                Show {reserved.length} with reserved seats
              </button>
            )
          }
          whenEmpty={`No arena is open${reserved.length > 0 ? " to visitors" : ""}. Play a template, or sign in and create one.`}
          cards={listed?.slice(0, mostArenas).map((arena) => (
            <ArenaCard
              key={arena.arenaId}
              {...{ arena, token }}
              template={templates?.find(({ name }) => name === arena.name)}
              onChange={refresh}
            />
          ))}
        >
          {listed && listed.length > mostArenas && (
            <button onClick={() => setMostArenas(mostArenas + ARENAS_AT_A_TIME)}>
              More of the {listed.length} arenas
            </button>
          )}
        </Shelf>
        <Shelf
          title="Finished matches"
          tools={<FilePicker onFile={onFile} />}
          whenEmpty="No match has finished yet. A replay file can be dropped anywhere on this page."
          cards={finished.matches?.map((match) => (
            <MatchCard key={match.sessionId} match={match} token={token} />
          ))}
        >
          {loadEarlier && (
            <button onClick={() => paging.attempt(loadEarlier)}>Earlier matches</button>
          )}
          <Failure message={paging.failure} />
        </Shelf>
        <Shelf title="Templates" whenEmpty="There are none." cards={templateCards(false)} />
        <Shelf title="Scenarios" whenEmpty="There are none." cards={templateCards(true)} />
      </main>
      {chosen?.to === "play" && (
        <Dialog title={`Play ${chosen.template.name}`} onClose={closeDialog}>
          <p class="muted">{chosen.template.description}</p>
          <QuickPlayForm template={chosen.template} />
        </Dialog>
      )}
      {chosen?.to === "create" && token && (
        <CreateDialog
          template={chosen.template}
          token={token}
          onCreated={refresh}
          onClose={closeDialog}
        />
      )}
    </>
  );
}
