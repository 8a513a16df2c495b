// The shell command that takes a seat in an arena.
import { arenaPath } from "../net/api";
import { urlOf } from "../net/root";
import { CopyField } from "../shell/copy-field";
import type { ArenaSummary } from "../wire/api";

/** The `state` may be fresher than the rest, as it is on a page with the arena's stream. */
export function isJoinable({ joinable, state, mode }: ArenaSummary): boolean {
  const takesLatecomers = mode === "sandbox" && state.phase !== "ended";
  return joinable && (state.phase === "lobby" || takesLatecomers);
}

export function JoinCommand({ arena }: { arena: ArenaSummary }) {
  const body = JSON.stringify({
    gaii: "my-bot",
    renameIfTaken: true,
    joinCode: arena.invitationOnly ? "CODE" : undefined,
  });
  const url = urlOf(`${arenaPath(arena.arenaId)}/players`);
  return <CopyField label="Command to join" text={`curl -d '${body}' ${url}`} />;
}
