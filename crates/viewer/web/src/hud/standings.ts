// Who is in a match and how each side stands, from the public scoreboard.
import type { Scene } from "../scene/scene";
import type { SideStyle } from "../scene/sides";

/** Under fog the scene lacks most units, so names and teams come from the arena's list. */
export interface Entrant {
  id: string;
  gaii: string;
  team?: string | undefined;
}

export interface SideStanding {
  id: string;
  name: string;
  sideStyle: SideStyle;
  score: number;
  /** From 0 to 1, in a mode that has a goal to approach. */
  progress: number;
  isTeam: boolean;
  members: Entrant[];
}

/** In the order of joining. */
export function standingsIn(scene: Scene, entrants: Entrant[]): SideStanding[] {
  const { params } = scene;
  const groups = new Map<string, Entrant[]>();
  for (const entrant of entrants) {
    const side = entrant.team ?? entrant.id;
    groups.set(side, [...(groups.get(side) ?? []), entrant]);
  }
  return [...groups].map(([id, members]) => {
    const isTeam = members[0]?.team !== undefined;
    const score = params.sideScores[id] ?? 0;
    const target = params.targetSeconds ?? params.targetScore;
    const progress = target ? score / target : (params.teamProgress?.[id] ?? 0);
    const name = isTeam ? id : (members[0]?.gaii ?? id);
    return { id, name, sideStyle: scene.sides.sideStyle(id), score, progress, isTeam, members };
  });
}
