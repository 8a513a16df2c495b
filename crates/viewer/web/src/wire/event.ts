// What happens in a match, as a spectator is told it. A replay may hold kinds that are not here.
import type { Optional, Schemas } from "./schemas";

type Told = Schemas["TimedEvent"];
type Hit = Extract<Told, { type: "hit" }>;

/** A hit that comes from a player's frame has no `attackerId` if the attacker is hidden. */
export type MatchEvent = Exclude<Told, Hit> | Optional<Hit, "attackerId">;
