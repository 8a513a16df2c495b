// A whole match at a glance: energy over time and, for the picked unit, its hits and failed commands.
import { useMemo } from "preact/hooks";
import { Name } from "../hud/emblem";
import { counted } from "../hud/wording";
import { clamp } from "../scene/geometry";
import { statsOf, unitIn } from "../scene/scene";
import type { Recording } from "./recording";
import type { Sample } from "./view-track";

/** The picture's own units. It is stretched to the width of the scrubber. */
const [WIDTH, ENERGY_HEIGHT, ROW_HEIGHT] = [1000, 30, 7];
const HEIGHT = ENERGY_HEIGHT + 3 * ROW_HEIGHT;

/** With no unit picked, more lines than this could not be told apart. */
const MOST_LINES = 8;

function energyPath(history: Sample[], id: string, most: number, xOf: (tick: number) => number) {
  const points = history.flatMap(({ tick, units }) => {
    const unit = units?.[id];
    const share = unit?.alive ? clamp(unit.energyReserve / most, 0, 1) : 0;
    return unit ? `${xOf(tick)} ${(1 + (1 - share) * (ENERGY_HEIGHT - 3)).toFixed(1)}` : [];
  });
  return points.length > 0 ? `M${points.join("L")}` : "";
}

function marksOf(recording: Recording, id: string) {
  const hits = recording.track.events.filter((event) => event.type === "hit");
  const taken = hits.filter(({ playerId }) => playerId === id).map(({ tick }) => tick);
  const landed = hits.filter(({ attackerId }) => attackerId === id).map(({ tick }) => tick);
  const failed = recording.failureTicksOf(id);
  return [
    { kind: "taken", ticks: taken, caption: `${counted(taken.length, "hit")} taken` },
    { kind: "landed", ticks: landed, caption: `${counted(landed.length, "hit")} landed` },
    { kind: "failed", ticks: failed, caption: counted(failed.length, "failed command") },
  ];
}

function draw(recording: Recording, pickedId: string | undefined) {
  const { history, lastTick } = recording.track;
  const [last] = recording.track.around(lastTick);
  const xOf = (tick: number) => Math.round((tick / (lastTick || 1)) * WIDTH);
  const picked = unitIn(last, pickedId);
  const lines = (last.units.length <= MOST_LINES ? last.units : [picked ?? []].flat()).map(
    (unit) => (
      <path
        key={unit.id}
        class={picked && unit !== picked ? "energy other" : "energy"}
        stroke={last.sides.of(unit).color}
        d={energyPath(history, unit.id, statsOf(last, unit).maxEnergy, xOf)}
      />
    ),
  );
  const rows = picked ? marksOf(recording, picked.id) : [];
  const marks = rows.map(({ kind, ticks }, row) => {
    const y = ENERGY_HEIGHT + row * ROW_HEIGHT + 1;
    const d = [...new Set(ticks.map(xOf))].map((x) => `M${x} ${y}v${ROW_HEIGHT - 1}`).join("");
    return <path key={kind} class={kind} d={d} />;
  });
  const legend = picked ? (
    <>
      <Name sideStyle={last.sides.of(picked)} text={`${picked.gaii}’s energy`} />
      {rows.map(({ kind, caption }) => (
        <span key={kind} class={kind}>
          {caption}
        </span>
      ))}
    </>
  ) : (
    "Pick a unit to see its energy, hits and failed commands."
  );
  return { paths: [...lines, ...marks], legend };
}

interface Props {
  recording: Recording;
  pickedId: string | undefined;
  tick: number;
  onSeek: (tick: number) => void;
}

export function UnitTimeline({ recording, pickedId, tick, onSeek }: Props) {
  const { paths, legend } = useMemo(() => draw(recording, pickedId), [recording, pickedId]);
  const { lastTick } = recording.track;
  const seek = ({ buttons, clientX, currentTarget }: PointerEvent) => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    if (buttons === 1) onSeek(((clientX - left) / width) * lastTick);
  };
  return (
    <figure class="unit-timeline" aria-label="Timeline">
      <figcaption>{legend}</figcaption>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        preserveAspectRatio="none"
        aria-hidden="true"
        onPointerDown={seek}
        onPointerMove={seek}
      >
        {paths}
        <path class="now" d={`M${(tick / (lastTick || 1)) * WIDTH} 0V${HEIGHT}`} />
      </svg>
    </figure>
  );
}
