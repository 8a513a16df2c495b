// A player's rating over time, with the band of its interval, in a colour for each version.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Name } from "../hud/emblem";
import { dateTime } from "../hud/wording";
import type { SideStyle } from "../scene/sides";
import type { RatingPoint } from "../wire/league";
import { ratingScale } from "./scale";
import { timeTicks } from "./time-ticks";

const HEIGHT = 260;
const MARGIN = { top: 10, right: 14, bottom: 26, left: 46 };
/** Between the axes and the first and last points. */
const INSET = 14;
const PIXELS_PER_TIME_TICK = 90;
/** With more points than this, only the last of each run has a marker. */
const MOST_MARKERS = 80;

/** The runs of points that have one version. A player may go back to an earlier version. */
function runsOf(history: RatingPoint[]): RatingPoint[][] {
  const runs: RatingPoint[][] = [];
  for (const point of history) {
    const run = runs.at(-1);
    if (run?.[0]?.version === point.version) run.push(point);
    else runs.push([point]);
  }
  return runs;
}

function useWidth() {
  const ref = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(() => setWidth(ref.current?.clientWidth ?? 0));
    if (ref.current) sizes.observe(ref.current);
    return () => sizes.disconnect();
  }, []);
  return { ref, width };
}

interface Props {
  /** Oldest first, and not empty. */
  history: RatingPoint[];
  styleOf: (version: string) => SideStyle;
}

export function RatingChart({ history, styleOf }: Props) {
  const { ref, width } = useWidth();
  const versions = [...new Set(history.map(({ version }) => version))].filter(Boolean);
  return (
    <figure ref={ref} class="chart">
      {width > 0 && <Plot {...{ history, styleOf, width }} />}
      <figcaption>
        {versions.map((version) => (
          <Name key={version} sideStyle={styleOf(version)} text={version} />
        ))}
        <span class="muted">The band is the 95% interval.</span>
      </figcaption>
    </figure>
  );
}

function Plot({ history, styleOf, width }: Props & { width: number }) {
  const [fromMs = 0, toMs = 0] = [history[0]?.atMs, history.at(-1)?.atMs];
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const scale = ratingScale(history, 7);
  const y = (rating: number) => bottom - scale.shareOf(rating) * (bottom - MARGIN.top);
  const x = (ms: number) =>
    left +
    INSET +
    (right - left - 2 * INSET) * (toMs > fromMs ? (ms - fromMs) / (toMs - fromMs) : 0.5);
  const along = (run: RatingPoint[], key: "rating" | "low" | "high") =>
    run.map((point) => `${x(point.atMs).toFixed(1)},${y(point[key]).toFixed(1)}`).join(" ");
  const [first, last] = [history[0], history.at(-1)].map((point) => Math.round(point?.rating ?? 0));

  return (
    <svg
      width={width}
      height={HEIGHT}
      role="img"
      aria-label={`Rating from ${first ?? 0} to ${last ?? 0}`}
    >
      {scale.ticks.map((tick) => (
        <g key={tick}>
          <line class="grid" x1={left} x2={right} y1={y(tick)} y2={y(tick)} />
          <text x={left - 8} y={y(tick) + 4} text-anchor="end">
            {tick}
          </text>
        </g>
      ))}
      {timeTicks(fromMs, toMs, (right - left) / PIXELS_PER_TIME_TICK).map(({ ms, label }) => (
        <g key={ms}>
          <line class="axis" x1={x(ms)} x2={x(ms)} y1={bottom} y2={bottom + 5} />
          <text x={x(ms)} y={bottom + 19} text-anchor="middle">
            {label}
          </text>
        </g>
      ))}
      <path class="axis" d={`M${left} ${MARGIN.top}V${bottom}H${right}`} />
      {runsOf(history).map((run, index) => {
        const { color, emblem } = styleOf(run[0]?.version ?? "");
        const band = `${along(run, "high")} ${along(run.toReversed(), "low")}`;
        return (
          <g key={index} class="run" style={{ color }}>
            <polygon class={run.length > 1 ? "band" : "band lone"} points={band} />
            <polyline points={along(run, "rating")} />
            {(history.length > MOST_MARKERS ? run.slice(-1) : run).map((point) => (
              <path
                key={point.atMs}
                d={emblem}
                transform={`translate(${along([point], "rating")}) scale(4)`}
              >
                <title>{describe(point)}</title>
              </path>
            ))}
          </g>
        );
      })}
    </svg>
  );
}

function describe({ version, rating, low, high, played, atMs }: RatingPoint): string {
  const figures = `${Math.round(rating)} (${Math.round(low)} to ${Math.round(high)})`;
  return [version, figures, `${played} played`, dateTime(atMs)].filter(Boolean).join(" · ");
}
