// A player's frame: all that one unit is told at one moment.
import type { ActionResult } from "./command";
import type { Schemas } from "./schemas";

export type Baseline = Schemas["Baseline"];
export type Observation = Schemas["Observation"];
export type Frame = Schemas["Frame"];

export function resultsIn({ observation }: Frame): ActionResult[] {
  return [...(observation.earlierActionResults ?? []), ...observation.actionResults];
}
