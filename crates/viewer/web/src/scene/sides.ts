// Gives each side a colour and an emblem, so that colour is never the only sign.

/** Okabe and Ito's hues, which colour-blind viewers can tell apart, lightened for a dark ground. */
const COLORS = [
  "#ff7a3d",
  "#4db8ff",
  "#f5e663",
  "#2fd6a3",
  "#e58fd0",
  "#e9eef7",
  "#8f8bff",
  "#d9a04a",
] as const;

/** SVG paths in a box from -1 to 1: triangle, disc, square, diamond, cross, star, hourglass, arrow. */
const EMBLEMS = [
  "M0-1 1 .8H-1Z",
  "M-.88 0a.88 .88 0 1 0 1.76 0a.88 .88 0 1 0-1.76 0Z",
  "M-.78-.78H.78V.78H-.78Z",
  "M0-1 1 0 0 1-1 0Z",
  "M-.33-.95H.33V-.33H.95V.33H.33V.95H-.33V.33H-.95V-.33H-.33Z",
  "M0-1 .3-.36 1-.27 .48 .2 .62 .9 0 .56-.62 .9-.48 .2-1-.27-.3-.36Z",
  "M-.85-.9H.85L.15 0 .85 .9H-.85L-.15 0Z",
  "M-1-.85 0-.3 1-.85 0 1Z",
] as const;

/** A team that is named for a colour gets the nearest one. */
const NAMED_SLOTS = ["red", "blue", "yellow", "green", "pink", "white", "purple", "orange"];

export interface SideStyle {
  color: string;
  emblem: string;
}

export const NEUTRAL: SideStyle = { color: "#a9b8cf", emblem: EMBLEMS[3] };

export function sideStyle(slot: number): SideStyle {
  // Past the last colour, the emblems shift by one, which makes 64 pairs that differ.
  const lap = Math.floor(slot / COLORS.length);
  return {
    color: COLORS[slot % COLORS.length] ?? NEUTRAL.color,
    emblem: EMBLEMS[(slot + lap) % EMBLEMS.length] ?? NEUTRAL.emblem,
  };
}

/** A side is a team's name, or the id of a player with no team. */
export class Sides {
  private readonly teamSlots = new Map<string, number>();
  private readonly takenSlots: number[];

  constructor(teams: Iterable<string>) {
    const names = [...new Set(teams)].sort();
    const taken = new Set(names.map((name) => NAMED_SLOTS.indexOf(name)));
    let next = 0;
    for (const name of names) {
      let slot = NAMED_SLOTS.indexOf(name);
      if (slot < 0) {
        while (taken.has(next)) next++;
        slot = next++;
      }
      this.teamSlots.set(name, slot);
    }
    this.takenSlots = [...this.teamSlots.values()].sort((a, b) => a - b);
  }

  static among(players: { team?: string | null }[]): Sides {
    return new Sides(players.flatMap(({ team }) => team ?? []));
  }

  sideStyle(side: string | undefined): SideStyle {
    if (side === undefined) return NEUTRAL;
    const teamSlot = this.teamSlots.get(side) ?? NAMED_SLOTS.indexOf(side);
    if (teamSlot >= 0) return sideStyle(teamSlot);
    const number = /^player-(\d+)$/.exec(side)?.[1];
    if (number === undefined) return NEUTRAL;
    let slot = Number(number) - 1;
    for (const taken of this.takenSlots) if (taken <= slot) slot++;
    return sideStyle(slot);
  }

  of(body: { id: string; team?: string | null | undefined }): SideStyle {
    return this.sideStyle(body.team ?? body.id);
  }
}
