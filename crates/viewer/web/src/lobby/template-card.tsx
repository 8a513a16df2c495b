// A template's or a scenario's card in the lobby.
import { counted, spaced } from "../hud/wording";
import type { Template } from "../wire/api";
import { MapPreview } from "./map-preview";

/** The route that has its map. Only the host may see that of a template with a join code or seats. */
export function mapPathOf(template: Template, token: string | undefined): string | undefined {
  if (template.invitationOnly && !token) return undefined;
  return `/api/templates/${encodeURIComponent(template.name)}`;
}

interface Props {
  template: Template;
  token: string | undefined;
  onPlay: () => void;
  onCreate: () => void;
}

export function TemplateCard({ template, token, onPlay, onCreate }: Props) {
  const { name, mapWidth, mapHeight, clock, invitationOnly } = template;
  const isHostOnly = invitationOnly || clock === "manual";
  return (
    <article class="card tile" aria-label={`Template ${name}`}>
      <MapPreview path={mapPathOf(template, token)} token={invitationOnly ? token : undefined}>
        <span class="chip mode">{template.scenario ? "scenario" : spaced(template.mode)}</span>
        {clock !== "realtime" && <span class="chip">{clock}</span>}
        {invitationOnly && <span class="chip">by invitation</span>}
      </MapPreview>
      <h3>{name}</h3>
      <p class="facts">
        {counted(template.maxPlayers, "seat")} · {mapWidth} × {mapHeight} m
      </p>
      <p class="description">{template.description}</p>
      <div class="buttons">
        {!isHostOnly && <button onClick={onPlay}>Play</button>}
        {token && <button onClick={onCreate}>Create an arena</button>}
        {isHostOnly && !token && <p class="stand-in">Only the host can open it.</p>}
      </div>
    </article>
  );
}
