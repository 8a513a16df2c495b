// The host makes an arena from a template, and gets its tokens.
import { useState } from "preact/hooks";
import { call } from "../net/api";
import { CopyField } from "../shell/copy-field";
import { Dialog } from "../shell/dialog";
import { Form, type Fields } from "../shell/form";
import { watchLink } from "../shell/route";
import type { Seat, Template } from "../wire/api";
import { SettingsFields, settingsOf } from "./arena-settings";

interface Created {
  arenaId: string;
  spectatorToken: string;
  seats?: Seat[];
}

interface Props {
  template: Template;
  token: string;
  onCreated: (arenaId: string) => void;
  onClose: () => void;
}

export function CreateDialog({ template, token, onCreated, onClose }: Props) {
  const [created, setCreated] = useState<Created>();
  const create = async (field: Fields) => {
    const body = settingsOf(template, field);
    const made = await call<Created>("/api/arenas", { method: "POST", body, token });
    setCreated(made);
    onCreated(made.arenaId);
  };

  if (created) {
    const link = location.origin + watchLink(created.arenaId, created.spectatorToken);
    return (
      <Dialog key="created" title="The arena is open" onClose={onClose}>
        <p>This link is shown only now. It sees through fog, so keep it from the players.</p>
        <CopyField label="Spectator link" text={link} />
        {created.seats?.map((seat) => (
          <div key={seat.playerId}>
            <bdi>{seat.gaii}</bdi>
            <CopyField label={`Token of ${seat.gaii}`} text={seat.token} />
          </div>
        ))}
        <div class="buttons">
          <button onClick={onClose}>Done</button>
          <a class="button primary" href={watchLink(created.arenaId)}>
            Watch
          </a>
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog title={`New arena from ${template.name}`} onClose={onClose}>
      <Form action="Create" onSubmit={create}>
        <SettingsFields template={template} />
      </Form>
    </Dialog>
  );
}
