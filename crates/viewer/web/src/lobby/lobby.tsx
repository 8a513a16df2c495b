// The front page: open arenas, finished matches, and the templates to play or host.
import { useState } from "preact/hooks";
import { urlOf } from "../net/root";
import { useResource } from "../net/use-resource";
import { QuickPlayForm } from "../play/seat-forms";
import { Dialog } from "../shell/dialog";
import type { Host } from "../shell/host";
import { ConnectionBanner, Failure } from "../shell/notice";
import { useTitle } from "../shell/route";
import { SignIn } from "../shell/sign-in";
import { TopBar } from "../shell/top-bar";
import type { ArenaSummary, Template } from "../wire/api";
import type { League } from "../wire/league";
import { useLobbyAddress } from "./address";
import { ArenaShelf } from "./arena-shelf";
import { CreateDialog } from "./create-dialog";
import { canBeFeatured, FeaturedMatch } from "./featured-match";
import { FilterBar } from "./filter-bar";
import { LeagueCard } from "./league-card";
import { MatchShelf, useFinished } from "./match-shelf";
import { Shelf } from "./shelf";
import { TemplateCard } from "./template-card";
import { notePlace, useReturnToPlace } from "./use-place";

const REFRESH_MS = 2000;
const LEAGUES_REFRESH_MS = 10_000;

export function Lobby({ host, onFile }: { host: Host; onFile: (file: File) => void }) {
  useTitle("Lobby");
  const { token } = host;
  const address = useLobbyAddress();
  const arenas = useResource<ArenaSummary[]>("/api/arenas", token, REFRESH_MS);
  const templates = useResource<Template[]>("/api/templates").data;
  const leagues = useResource<League[]>("/api/leagues", undefined, LEAGUES_REFRESH_MS).data;
  const finished = useFinished(address, token);
  const [chosen, setChosen] = useState<{ template: Template; to: "play" | "create" }>();
  const [createdId, setCreatedId] = useState<string>();
  const hasLoaded = [arenas.data, templates, leagues, finished.data ?? finished.refusal].every(
    Boolean,
  );
  useReturnToPlace(hasLoaded);

  const featured = arenas.data?.find(canBeFeatured);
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
          {...{ template, token }}
          onPlay={() => setChosen({ template, to: "play" })}
          onCreate={() => setChosen({ template, to: "create" })}
        />
      ));
  // A search starts the shelf afresh, as it must not hold the arenas of the last.
  const arenaShelf = (
    <ArenaShelf
      key={JSON.stringify([address.player, address.arena])}
      {...{ arenas, templates, address, token, createdId }}
      onChange={refresh}
    />
  );
  const matchShelf = <MatchShelf key="matches" {...{ finished, address, token, onFile }} />;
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
      <main class="lobby" onClick={notePlace}>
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
          {featured ? (
            <FeaturedMatch key={featured.arenaId} arena={featured} />
          ) : (
            <p class="empty no-featured-match">
              {arenas.data && "No public match to show just now."}
            </p>
          )}
        </section>
        {leagues && leagues.length > 0 && (
          <Shelf
            title="Leagues"
            cards={leagues.map((league) => (
              <LeagueCard key={league.name} league={league} />
            ))}
          />
        )}
        <FilterBar
          filters={address}
          hasLoaded={hasLoaded}
          leagues={leagues?.map(({ name }) => name) ?? []}
        />
        {/* A league narrows only the matches, which must not lie under a page of other arenas. */}
        {address.league ? [matchShelf, arenaShelf] : [arenaShelf, matchShelf]}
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
          onCreated={(arenaId) => {
            setCreatedId(arenaId);
            refresh();
          }}
          onClose={closeDialog}
        />
      )}
    </>
  );
}
