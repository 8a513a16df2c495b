// The fields of a new arena, filled in from its template, and the request that they make.
import { useState } from "preact/hooks";
import { Choice, type Fields } from "../shell/form";
import { HOUSE_BOTS, type Template } from "../wire/api";

/** The server's limits. */
const MOST = { nameCharacters: 64, codeCharacters: 128, delaySeconds: 600, lobbySeconds: 86_400 };

export function settingsOf(template: Template, field: Fields) {
  const number = (name: string) => (field(name) === undefined ? undefined : Number(field(name)));
  const start = field("start") ?? "host";
  return {
    template: template.name,
    name: field("name"),
    clock: field("clock"),
    autoStart: start !== "host",
    // The countdown begins when `minPlayers` have joined, so with this there is none.
    minPlayers: start === "full" ? template.maxPlayers : undefined,
    lobbySeconds: number("lobbySeconds"),
    spectators: field("spectators"),
    spectatorDelaySeconds: number("spectatorDelaySeconds"),
    // Null takes away the template's bots.
    fillWithBots: field("fillWithBots") ?? null,
    joinCode: field("joinCode"),
    seed: number("seed"),
  };
}

export function SettingsFields({ template }: { template: Template }) {
  const [clock, setClock] = useState<string>(template.clock);
  const [spectators, setSpectators] = useState<string>(template.spectators);
  return (
    <>
      <label>
        <span>Name</span>
        <input name="name" defaultValue={template.name} maxLength={MOST.nameCharacters} />
      </label>
      <Choice
        label="Clock"
        name="clock"
        options={["realtime", "lockstep", "manual"]}
        initial={template.clock}
        onChoice={setClock}
      />
      <StartFields key={clock === "manual"} template={template} isManual={clock === "manual"} />
      <div class="pair">
        <Choice
          label="Spectators"
          name="spectators"
          options={["public", "token"]}
          captions={{ public: "Anyone", token: "With a token" }}
          initial={template.spectators}
          onChoice={setSpectators}
        />
        {spectators === "public" && (
          <SecondsField
            label="Their delay, in seconds"
            name="spectatorDelaySeconds"
            initial={template.spectatorDelaySeconds}
            most={MOST.delaySeconds}
          />
        )}
      </div>
      <Choice
        label="Empty seats go to"
        name="fillWithBots"
        unset="Nobody"
        options={HOUSE_BOTS}
        initial={template.fillWithBots}
      />
      <label>
        <span>Seed</span>
        <input
          name="seed"
          type="number"
          min={0}
          max={Number.MAX_SAFE_INTEGER}
          placeholder={template.fixedSeed ? "The template’s" : "Random"}
        />
      </label>
      <label class="wide">
        <span>Join code</span>
        <input
          name="joinCode"
          maxLength={MOST.codeCharacters}
          placeholder={
            template.invitationOnly ? "The template’s code or seats" : "None: anyone may join"
          }
          autocomplete="off"
        />
      </label>
    </>
  );
}

function StartFields({ template, isManual }: { template: Template; isManual: boolean }) {
  const { minPlayers, maxPlayers } = template;
  const [start, setStart] = useState("host");
  const enough = minPlayers > 1 ? `${minPlayers} have joined` : "the first join";
  // The manual clock never starts by itself, and a full lobby does not count down.
  const options = isManual ? [] : minPlayers < maxPlayers ? ["full", "countdown"] : ["full"];
  return (
    <div class="pair">
      <Choice
        label="The match starts"
        name="start"
        options={["host", ...options]}
        captions={{
          host: "When I press Start",
          full: "When it is full",
          countdown: `After ${enough}`,
        }}
        onChoice={setStart}
      />
      {start === "countdown" && (
        <SecondsField
          label="Seconds to wait, unless full"
          name="lobbySeconds"
          initial={template.lobbySeconds}
          most={MOST.lobbySeconds}
        />
      )}
    </div>
  );
}

function SecondsField(props: { label: string; name: string; initial: number; most: number }) {
  return (
    <label>
      <span>{props.label}</span>
      <input
        name={props.name}
        type="number"
        min={0}
        max={props.most}
        step="any"
        defaultValue={props.initial}
        required
      />
    </label>
  );
}
