// Remembers the places that signals point to, since each signal comes only once.
import type { Frame } from "../wire/frame";
import { TICKS_PER_SECOND, type Point } from "../wire/world";
import { SCENARIO_ID } from "./chatter";

/** Outside a scenario, a signal tells where something is, and that soon moves. */
const LIFE_TICKS = 15 * TICKS_PER_SECOND;
const MAX_MARKS = 8;

export interface SignalMark {
  fromId: string;
  message: string;
  position: Point;
  tick: number;
  sessionId: string;
  /** In a scenario, the stage that it lasts for. */
  stage: number | undefined;
}

/** A unit's signal replaces its last one. A scenario may point to several places at once. */
const subjectOf = ({ fromId, message }: SignalMark) =>
  fromId === SCENARIO_ID ? `${fromId} ${message}` : fromId;

/** The marks in force after a frame: the same list, if nothing has changed. */
export function marksAfter(marks: SignalMark[], { state, observation: seen }: Frame): SignalMark[] {
  const { sessionId } = state;
  const stage = seen.arena.modeParams.scenario?.stage;
  const isInForce = (mark: SignalMark) =>
    mark.sessionId === sessionId &&
    mark.stage === stage &&
    mark.tick <= state.tick &&
    (stage !== undefined || state.tick - mark.tick < LIFE_TICKS);
  const news = [...seen.teamSignals, ...(seen.interceptedSignals ?? [])].flatMap(
    ({ position, ...signal }) => (position ? { ...signal, position, sessionId, stage } : []),
  );
  if (news.length === 0 && marks.every(isInForce)) return marks;
  const latest = new Map([...marks, ...news].map((mark) => [subjectOf(mark), mark]));
  return [...latest.values()]
    .filter(isInForce)
    .sort((a, b) => a.tick - b.tick)
    .slice(-MAX_MARKS);
}
