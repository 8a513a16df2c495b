// A season's bracket, from the time that the season closes.
import { useResource, type Resource } from "../net/use-resource";
import type { Bracket } from "../wire/league";
import { REFRESH_MS, seasonPath, type Shown } from "./links";

/** A delayed game can be watched only once the bracket tells of it. */
const FINAL_REFRESH_MS = 1000;

export function useBracket(shown: Shown): Resource<Bracket> {
  const { phase } = shown;
  const path = phase === "final" || phase === "closed" ? seasonPath(shown, "bracket") : undefined;
  // A closed season is asked about again too: its last fit may still be running.
  return useResource(path, undefined, phase === "final" ? FINAL_REFRESH_MS : REFRESH_MS);
}
