// The live numbers of `GET /feel`. It asks for them only while it is open and the match moves.
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../net/api";
import { fetchFeel, type Feel } from "./feel";

const POLL_MS = 300;
const MAX_FAULTS = 3;

export interface FeelSource {
  arenaId: string;
  unit: string;
  token: string | undefined;
  /** Changes with each step, and is undefined while the stream is down. */
  stamp: () => string | undefined;
}

function useFeel({ arenaId, unit, token, stamp }: FeelSource) {
  const [state, setState] = useState<{ feel?: Feel | undefined; failure?: string }>({});
  useEffect(() => {
    let shown: string | undefined;
    let isAsking = false;
    const poll = () => {
      const wanted = stamp();
      if (isAsking || document.hidden || wanted === undefined || wanted === shown) return;
      isAsking = true;
      fetchFeel(arenaId, unit, token)
        .then((feel) => {
          shown = wanted;
          setState({ feel });
        })
        .catch((error: unknown) => setState(({ feel }) => ({ feel, failure: messageOf(error) })))
        .finally(() => (isAsking = false));
    };
    poll();
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, [arenaId, unit, token, stamp]);
  return state;
}

interface Row {
  name: string;
  value: string | number;
  /** From 0 to 1, drawn as a bar. */
  share?: number;
  isAmiss?: boolean;
}

const meters = (value: number) => `${value.toFixed(2)} m`;
const fault = (name: string, count: number): Row => ({ name, value: count, isAmiss: count > 0 });

function unitRows({ unit, player }: Feel): Row[] {
  if (!unit) return [];
  const speed = Math.hypot(player?.velocity[0] ?? 0, player?.velocity[2] ?? 0);
  const states = {
    down: !unit.alive,
    stunned: unit.full_stun + unit.partial_stun > 0,
    overheated: unit.overheated,
    falling: player?.grounded === false,
    blocked: player?.blocked,
    towing: unit.tow,
    hacking: unit.hack,
  };
  const state = Object.entries(states).find(([, holds]) => holds)?.[0] ?? "ready";
  const heats = [unit.motor_heat, unit.aim_heat, unit.weapon_heat];
  return [
    { name: "State", value: state },
    { name: "Energy", value: unit.energy.toFixed(1), share: unit.energy / unit.max_energy },
    { name: "Speed", value: `${speed.toFixed(1)} m/s`, share: speed / (unit.top_speed || 1) },
    { name: "Shield", value: unit.shield.toFixed(1) },
    {
      name: "Motor, aim, gun heat",
      value: heats.map((heat) => heat.toFixed(0)).join("·"),
      isAmiss: unit.overheated,
    },
  ];
}

function cameraRows({ camera }: Feel): Row[] {
  if (!camera) return [];
  const { arm, near_clear: isClear, player_visible: isVisible = true } = camera;
  return [
    ...(arm ? [{ name: "Arm", value: meters(arm.length), share: arm.length / arm.desired }] : []),
    { name: "Clearance", value: meters(camera.clearance), isAmiss: !isClear },
    { name: "Unit in sight", value: isVisible ? "yes" : "no", isAmiss: !isVisible },
    { name: "Shake", value: meters(camera.shake ?? 0) },
  ];
}

function animatorRows({ animators: [animator], animator_misses: misses }: Feel): Row[] {
  if (!animator) return [];
  const heights = animator.feet.map(([, height = 0]) => height.toFixed(2));
  return [
    { name: "Foot heights", value: `${heights.join(" · ")} m` },
    { name: "From bind pose", value: meters(animator.bind_deviation) },
    fault("Pops", animator.pops?.count ?? 0),
    fault("Misses", misses.length),
  ];
}

function outputRows({ audio, particles, haptics }: Feel): Row[] {
  const peak = audio.level?.peak ?? 0;
  return [
    { name: "Voices", value: `${audio.playing ?? 0} of ${audio.started}` },
    { name: "Peak", value: peak.toFixed(2), share: peak, isAmiss: peak > 1 },
    fault("Unplayable", audio.unplayable),
    { name: "Bursts", value: particles?.bursts ?? 0 },
    { name: "Rumbles", value: haptics?.total ?? 0 },
  ];
}

const SECTIONS = { Unit: unitRows, Camera: cameraRows, Animator: animatorRows, Output: outputRows };

function Section({ title, rows }: { title: string; rows: Row[] }) {
  if (rows.length === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <dl>
        {rows.map(({ name, value, share, isAmiss }) => (
          <div key={name} class={isAmiss ? "chase-amiss" : ""} style={{ "--share": share ?? 0 }}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

/** Why the look is not playing as it is written. */
function lookFaults({ behavior_errors: errors, look_errors: mistakes = [] }: Feel): string[] {
  const stopped = errors.map(
    ({ file, line, name, message }) => `${file}:${line}: ${name}: ${message}`,
  );
  return [...mistakes, ...stopped].slice(0, MAX_FAULTS);
}

function Numbers({ source }: { source: FeelSource }) {
  const { feel, failure } = useFeel(source);
  return (
    <div class="chase-numbers">
      {feel &&
        Object.entries(SECTIONS).map(([title, rows]) => (
          <Section key={title} title={title} rows={rows(feel)} />
        ))}
      {feel &&
        lookFaults(feel).map((text) => (
          <p key={text} class="chase-look-fault">
            {text}
          </p>
        ))}
      <p>{failure ?? (feel ? `Frame ${feel.frame}` : "Waiting for the stage")}</p>
    </div>
  );
}

export function FeelPanel({ source }: { source: FeelSource }) {
  const [isOpen, setOpen] = useState(() => matchMedia("(min-width: 900px)").matches);
  return (
    <details
      class="chase-feel"
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>/feel</summary>
      {isOpen && <Numbers source={source} />}
    </details>
  );
}
