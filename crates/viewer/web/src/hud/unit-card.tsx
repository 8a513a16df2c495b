// One unit's energy, heat and condition.
import { clamp } from "../scene/geometry";
import { statsOf, unitIn, type Scene, type Unit } from "../scene/scene";
import { Name } from "./emblem";
import { counted, rounded, spaced } from "./wording";

interface MeterProps {
  label: string;
  value: number | undefined;
  most: number;
  tint: string;
}

function Meter({ label, value, most, tint }: MeterProps) {
  if (value === undefined) return null;
  return (
    <div class="meter">
      <span>{label}</span>
      <span
        class="gauge"
        role="meter"
        aria-label={label}
        aria-valuenow={Math.round(value)}
        aria-valuemax={Math.max(most, value)}
        style={{ "--share": most > 0 ? clamp(value / most, 0, 1) : 0, "--tint": tint }}
      />
      <b>{Math.round(value)}</b>
    </div>
  );
}

function conditionsOf(unit: Unit): string[] {
  const { fullStunExecutesRemaining: fullStun, stunExecutesRemaining: stun } = unit;
  const { respawnSecondsRemaining: respawn, downReason } = unit;
  const whileDown = [
    downReason ? `down: ${spaced(downReason)}` : "down",
    respawn && `back in ${Math.ceil(respawn)} s`,
  ];
  const whileUp = [
    fullStun && `fully stunned for ${counted(fullStun, "execute")}`,
    stun && `stunned for ${counted(stun, "execute")}`,
    unit.overheated && "overheated",
    unit.shieldEnergy && `shield ${Math.round(unit.shieldEnergy)}`,
    unit.recovering && "recovering",
    unit.scanSecondsRemaining && "scanning",
    unit.towingId && `towing ${unit.towingId}`,
    unit.hackingCorpseId && `hacking ${unit.hackingCorpseId}`,
  ];
  return [
    unit.class,
    ...(unit.alive ? whileUp : whileDown),
    unit.respawnsRemaining !== undefined && `${counted(unit.respawnsRemaining, "respawn")} left`,
  ].filter((condition) => typeof condition === "string");
}

export function UnitCard({ scene, id }: { scene: Scene; id: string | undefined }) {
  const unit = unitIn(scene, id);
  if (!unit) return null;
  const stats = statsOf(scene, unit);
  const sideStyle = scene.sides.of(unit);
  const { x, y, z } = unit.position;
  const heat = { tint: "#ffb066" };
  return (
    <section class="section unit-card" aria-label="Unit" style={{ "--side": sideStyle.color }}>
      <header>
        <Name sideStyle={sideStyle} text={unit.gaii} />
        <small aria-label="Position">
          {x.toFixed(1)}, {y.toFixed(1)}
          {z !== 0 && ` ↑${rounded(z)}`}
        </small>
      </header>
      <Meter
        label="Energy"
        value={unit.energyReserve}
        most={stats.maxEnergy}
        tint={sideStyle.color}
      />
      <Meter
        label="Weapon heat"
        value={unit.projectHeat}
        most={stats.projectOverheatThreshold}
        {...heat}
      />
      <Meter label="Motor heat" value={unit.motorHeat} most={stats.motorCriticalHeat} {...heat} />
      <Meter label="Aim heat" value={unit.aimHeat} most={stats.aimCriticalHeat} {...heat} />
      <div class="conditions">
        {conditionsOf(unit).map((condition) => (
          <span key={condition} class="chip">
            {condition}
          </span>
        ))}
      </div>
    </section>
  );
}
