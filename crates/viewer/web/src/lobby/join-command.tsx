// The shell command that takes a seat in an arena.
import { arenaPath } from "../net/api";
import { urlOf } from "../net/root";
import { CopyField } from "../shell/copy-field";
import type { ArenaSummary } from "../wire/api";

export function JoinCommand({ arena }: { arena: ArenaSummary }) {
  const body = JSON.stringify({
    gaii: "my-bot",
    renameIfTaken: true,
    joinCode: arena.invitationOnly ? "CODE" : undefined,
  });
  const url = urlOf(`${arenaPath(arena.arenaId)}/players`);
  return <CopyField label="Command to join" text={`curl -d '${body}' ${url}`} />;
}
