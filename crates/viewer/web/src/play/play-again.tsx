// One click to another match of the same kind.
import { useAttempt } from "../net/use-attempt";
import { useResource } from "../net/use-resource";
import { Failure } from "../shell/notice";
import type { ArenaSummary, Template } from "../wire/api";
import { lastName, quickPlay, type KeptSeat, type PlayRequest } from "./seat";

/** For a seat that was taken in an open arena: the template that the arena was made from, if any. */
function requestLike(arena: ArenaSummary, templates: Template[]): PlayRequest | undefined {
  const { name, mode, clock } = arena;
  const template = templates.find((each) => each.name === name && each.mode === mode);
  if (!template || clock === "manual") return undefined;
  const people = arena.players.filter(({ bot }) => !bot).length;
  return {
    gaii: lastName(),
    template: name,
    players: arena.invitationOnly ? Math.min(people, template.maxPlayers) : undefined,
    lockstep: (clock === "lockstep" && template.clock !== clock) || undefined,
  };
}

export function PlayAgain({ summary, seat }: { summary: ArenaSummary; seat: KeptSeat }) {
  const { attempt, isBusy, failure } = useAttempt();
  const templates = useResource<Template[]>(seat.request ? undefined : "/api/templates");
  const request = seat.request ?? requestLike(summary, templates.data ?? []);
  if (!request) return null;
  return (
    <>
      <button
        class="primary"
        aria-busy={isBusy}
        onClick={() => isBusy || attempt(() => quickPlay(request))}
      >
        Play again
      </button>
      <Failure message={failure} />
    </>
  );
}
