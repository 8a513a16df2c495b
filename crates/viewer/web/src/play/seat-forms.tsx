// The two ways to a seat: quick play, and joining an open arena.
import { arenaPath, call } from "../net/api";
import { Choice, Form, type Fields } from "../shell/form";
import { playLink } from "../shell/route";
import { HOUSE_BOTS, type ArenaSummary, type Seat, type Template } from "../wire/api";
import { keepSeat, lastName } from "./seat";

function NameField() {
  return (
    <label>
      <span>Your name</span>
      <input name="gaii" defaultValue={lastName()} maxLength={128} required />
    </label>
  );
}

/** With no template, a duel against a house bot. */
export function QuickPlayForm({ template }: { template?: Template }) {
  const play = async (field: Fields) => {
    const body = {
      gaii: field("gaii"),
      team: field("team"),
      opponent: field("opponent"),
      template: template?.name,
    };
    const seat = await call<Seat>("/api/play", { method: "POST", body });
    keepSeat(seat);
    location.assign(playLink(seat.arenaId));
  };
  const hasChoiceOfTeam = template && !template.scenario && template.teams.length > 1;
  return (
    <Form action={template ? "Take a seat" : "Play a duel"} onSubmit={play}>
      <NameField />
      {!template && <Choice label="Opponent" name="opponent" options={HOUSE_BOTS} />}
      {hasChoiceOfTeam && (
        <Choice label="Team" name="team" unset="The smallest" options={template.teams} />
      )}
    </Form>
  );
}

export function JoinForm({ arena, onSeat }: { arena: ArenaSummary; onSeat: (seat: Seat) => void }) {
  const join = async (field: Fields) => {
    const body = { gaii: field("gaii"), team: field("team"), joinCode: field("joinCode") };
    const seat = await call<Seat>(`${arenaPath(arena.arenaId)}/players`, { method: "POST", body });
    keepSeat(seat);
    onSeat(seat);
  };
  return (
    <Form action="Take a seat" onSubmit={join}>
      <NameField />
      <label>
        <span>Team</span>
        <input name="team" placeholder="The smallest, if any" maxLength={64} />
      </label>
      {arena.invitationOnly && (
        <label class="wide">
          <span>Join code</span>
          <input name="joinCode" autocomplete="off" />
        </label>
      )}
    </Form>
  );
}
