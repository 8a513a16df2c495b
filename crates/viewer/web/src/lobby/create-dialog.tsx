// The host makes an arena from a template, and gets its tokens.
import { useState } from "preact/hooks";
import { call } from "../net/api";
import { CopyField } from "../shell/copy-field";
import { Dialog } from "../shell/dialog";
import { Choice, Form, type Fields } from "../shell/form";
import { watchLink } from "../shell/route";
import { HOUSE_BOTS, type Seat, type Template } from "../wire/api";

interface Created {
  arenaId: string;
  spectatorToken: string;
  seats?: Seat[];
}

interface Props {
  template: Template;
  token: string;
  onCreated: () => void;
  onClose: () => void;
}

export function CreateDialog({ template, token, onCreated, onClose }: Props) {
  const [created, setCreated] = useState<Created>();
  const [spectators, setSpectators] = useState("");
  const create = async (field: Fields) => {
    const number = (name: string) => (field(name) === undefined ? undefined : Number(field(name)));
    const body = {
      template: template.name,
      name: field("name"),
      clock: field("clock"),
      spectators: field("spectators"),
      spectatorDelaySeconds: number("spectatorDelaySeconds"),
      fillWithBots: field("fillWithBots"),
      joinCode: field("joinCode"),
      seed: number("seed"),
    };
    setCreated(await call<Created>("/api/arenas", { method: "POST", body, token }));
    onCreated();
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
  const unset = "Default";
  return (
    <Dialog title={`New arena from ${template.name}`} onClose={onClose}>
      <Form action="Create" onSubmit={create}>
        <label>
          <span>Name</span>
          <input name="name" placeholder={template.name} />
        </label>
        <Choice
          label="Clock"
          name="clock"
          unset={unset}
          options={["realtime", "lockstep", "manual"]}
        />
        <Choice
          label="Spectators"
          name="spectators"
          unset={unset}
          options={["public", "token"]}
          onChoice={setSpectators}
        />
        {spectators === "public" && (
          <label>
            <span>Their delay, in seconds</span>
            <input
              name="spectatorDelaySeconds"
              type="number"
              min={0}
              max={600}
              step="any"
              placeholder={unset}
            />
          </label>
        )}
        <Choice label="Empty seats go to" name="fillWithBots" unset={unset} options={HOUSE_BOTS} />
        <label>
          <span>Join code</span>
          <input name="joinCode" placeholder="None" autocomplete="off" />
        </label>
        <label>
          <span>Seed</span>
          <input
            name="seed"
            type="number"
            min={0}
            max={Number.MAX_SAFE_INTEGER}
            placeholder="Random"
          />
        </label>
      </Form>
    </Dialog>
  );
}
