// A replay's controls: play, step, scrub, speed, and its eliminations and goals.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Emblem } from "../hud/emblem";
import { tickTime } from "../hud/wording";
import { unitIn } from "../scene/scene";
import type { SideStyle } from "../scene/sides";
import { IconButton } from "../shell/icon";
import { useKeys } from "../shell/use-keys";
import { TICKS_PER_STEP } from "../wire/world";
import { SPEEDS, type Playback, type Position } from "./playback";
import type { ViewTrack } from "./view-track";

const SKIP_SECONDS = 5;

/** More would lie over one another. The buttons and keys still reach every one. */
const MOST_MARKERS = 60;

interface Moment {
  tick: number;
  caption: string;
  sideStyle: SideStyle;
  isGoal: boolean;
}

function momentsIn(track: ViewTrack): Moment[] {
  const [last] = track.around(track.lastTick);
  return track.events.flatMap((event) => {
    if (event.type !== "down" && event.type !== "scored") return [];
    const isGoal = event.type === "scored";
    const id = isGoal ? event.side : event.playerId;
    const unit = unitIn(last, id);
    const caption = `${unit?.gaii ?? id} ${isGoal ? "scores" : "goes down"}`;
    return { tick: event.tick, caption, isGoal, sideStyle: last.sides.sideStyle(unit?.team ?? id) };
  });
}

interface Props {
  track: ViewTrack;
  playback: Playback;
  position: Position;
  children: ComponentChildren;
}

export function Transport({ track, playback, position, children }: Props) {
  const moments = useMemo(() => momentsIn(track), [track]);
  const ticks = moments.map(({ tick }) => tick);
  const { lastTick } = track;
  const { tick, isPlaying } = position;
  const toggle = () => playback.toggle();
  const [back, forward] = [() => playback.step(-1), () => playback.step(1)];
  const previous = () => playback.jump(ticks, "back");
  const next = () => playback.jump(ticks, "forward");
  useKeys({
    " ": toggle,
    k: toggle,
    ",": back,
    ".": forward,
    p: previous,
    n: next,
    j: () => playback.skip(-SKIP_SECONDS),
    l: () => playback.skip(SKIP_SECONDS),
    "<": () => playback.shiftSpeed(-1),
    ">": () => playback.shiftSpeed(1),
  });

  const every = Math.ceil(moments.length / MOST_MARKERS);
  const percent = (at: number) => `${(at / (lastTick || 1)) * 100}%`;
  return (
    <div class="transport" role="group" aria-label="Replay controls">
      <div class="scrubber">
        <div class="markers">
          {moments
            .filter((_, index) => index % every === 0)
            .map((moment, index) => (
              <button
                key={index}
                tabIndex={-1}
                style={{ left: percent(moment.tick), color: moment.sideStyle.color }}
                title={`${tickTime(moment.tick)} ${moment.caption}`}
                aria-label={`${tickTime(moment.tick)} ${moment.caption}`}
                onClick={() => playback.pauseAt(moment.tick)}
              >
                {moment.isGoal ? <Emblem sideStyle={moment.sideStyle} /> : "✕"}
              </button>
            ))}
        </div>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={tickTime(tick, 2)}
          min={0}
          max={lastTick}
          step={TICKS_PER_STEP}
          value={tick}
          style={{ "--played": percent(tick) }}
          onInput={(event) => playback.seek(event.currentTarget.valueAsNumber)}
        />
      </div>
      <div class="buttons">
        <IconButton
          icon="previous"
          label="Previous elimination or goal"
          hint="P"
          disabled={!ticks.length}
          onClick={previous}
        />
        <IconButton icon="back" label="Step back" hint="," onClick={back} />
        <IconButton
          icon={isPlaying ? "pause" : "play"}
          label={isPlaying ? "Pause" : "Play"}
          hint="Space"
          onClick={toggle}
        />
        <IconButton icon="forward" label="Step forward" hint="." onClick={forward} />
        <IconButton
          icon="next"
          label="Next elimination or goal"
          hint="N"
          disabled={!ticks.length}
          onClick={next}
        />
      </div>
      <p class="elapsed">
        <b aria-label="Time played">{tickTime(tick, 2)}</b> / {tickTime(lastTick, 2)}
      </p>
      <select
        aria-label="Speed"
        title="Speed (< and >)"
        value={position.speed}
        onChange={(event) => playback.setSpeed(Number(event.currentTarget.value))}
      >
        {SPEEDS.map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
      {children}
    </div>
  );
}
