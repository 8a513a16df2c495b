// The ways to a seat. Each shows the controls first, and asks for the seat only on "Ready", so that
// no match runs while its player reads, and no reader holds others up.
import { useState } from "preact/hooks";
import { counted } from "../hud/wording";
import { Dialog } from "../shell/dialog";
import { Choice, Form, type Fields } from "../shell/form";
import { HOUSE_BOTS, type ArenaSummary, type Template } from "../wire/api";
import { Primer } from "./legend";
import { joinArena, lastName, quickPlay, type KeptSeat } from "./seat";

const A_FRIEND = "a friend, by link";
const MOST_FRIENDS = 15;

function NameField() {
  return (
    <label>
      <span>Your name</span>
      <input name="gaii" defaultValue={lastName()} maxLength={128} required />
    </label>
  );
}

function TeamField({ teams }: { teams: string[] }) {
  if (teams.length < 2) return null;
  return <Choice label="Team" name="team" unset="The smallest" options={teams} />;
}

const entrantIn = (field: Fields) => ({ gaii: field("gaii") ?? "", team: field("team") });

/** The front page has no room for the controls, so they come in a dialog. */
function DuelForm() {
  const [question, setQuestion] = useState<{ answer: (isReady: boolean) => void }>();
  const play = async (field: Fields) => {
    const isReady = await new Promise<boolean>((answer) => setQuestion({ answer }));
    setQuestion(undefined);
    if (!isReady) return;
    const opponent = HOUSE_BOTS.find((bot) => bot === field("opponent"));
    await quickPlay({ ...entrantIn(field), ...(opponent ? { opponent } : { players: 2 }) });
  };
  return (
    <>
      <Form action="Play a duel" onSubmit={play}>
        <NameField />
        <Choice label="Opponent" name="opponent" options={[...HOUSE_BOTS, A_FRIEND]} />
      </Form>
      {question && (
        <Dialog title="Before you start" onClose={() => question.answer(false)}>
          <Form action="Ready" onSubmit={() => question.answer(true)}>
            <Primer />
          </Form>
        </Dialog>
      )}
    </>
  );
}

function TemplateForm({ template }: { template: Template }) {
  const friends = Math.min(template.maxPlayers - 1, MOST_FRIENDS);
  const play = (field: Fields) =>
    quickPlay({
      ...entrantIn(field),
      template: template.name,
      players: Number(field("players")) || undefined,
    });
  return (
    <Form action="Ready" onSubmit={play}>
      <NameField />
      {!template.scenario && <TeamField teams={template.teams} />}
      {friends > 0 && (
        <label class={!template.scenario && template.teams.length > 1 ? "wide" : undefined}>
          <span>Play with</span>
          <select name="players">
            <option value="">Anyone who joins</option>
            {Array.from({ length: friends }, (_, index) => (
              <option key={index} value={index + 2}>
                {counted(index + 1, "friend")}, by link
              </option>
            ))}
            <option value={1}>House bots only</option>
          </select>
        </label>
      )}
      <Primer />
    </Form>
  );
}

/** With no template, a duel. */
export function QuickPlayForm({ template }: { template?: Template }) {
  return template ? <TemplateForm template={template} /> : <DuelForm />;
}

interface JoinProps {
  arena: ArenaSummary;
  /** From the link. */
  joinCode: string | undefined;
  onSeat: (seat: KeptSeat) => void;
}

export function JoinForm({ arena, joinCode, onSeat }: JoinProps) {
  const join = async (field: Fields) =>
    onSeat(await joinArena(arena.arenaId, { ...entrantIn(field), joinCode: field("joinCode") }));
  return (
    <Form action="Ready" onSubmit={join}>
      <NameField />
      <TeamField teams={arena.teams} />
      {arena.invitationOnly && (
        <label class={arena.teams.length > 1 ? "wide" : undefined}>
          <span>Join code</span>
          <input name="joinCode" defaultValue={joinCode} maxLength={128} autocomplete="off" />
        </label>
      )}
      <Primer />
    </Form>
  );
}
