// Turns what the player is holding and has asked for into commands, at the pace of the clock.
import { ahead, bearing, nearest, turnBetween } from "../scene/geometry";
import type { Action, ActionType } from "../wire/command";
import type { Baseline, Frame } from "../wire/frame";
import { TICKS_PER_SECOND, TICKS_PER_STEP, type Point } from "../wire/world";
import { enemiesIn, shot, type Situation } from "./abilities";

const MAX_ACTIONS = 8;

/** Short, so that a unit whose player drops off soon stops. A held key renews it. */
const MOVE_SECONDS = 0.6;
const RENEW_TICKS = 15;
const CREEP_SHARE = 0.5;
const TURN_DEGREES_PER_SECOND = 180;
const MAX_TURN_DEGREES = 45;
const LEAST_AIM_DEGREES = 1;

/** With no cursor, the mark is this far along the torso. */
const MARK_METERS = 8;

export class CommandBuilder {
  /** From 0 to 1: the share of the most that a shot, a shield or a kick can have. */
  power = 0.5;
  isCreeping = false;
  isFiring = false;
  /** -1, 0 or 1: the way that a held key turns the torso. */
  private turning = 0;
  private heading: number | undefined;
  /** A press that was over before a command could go still counts once. */
  private tapped: { heading?: number | undefined; turning?: number } = {};
  private isCursorAiming = false;
  private readonly orders = new Map<ActionType, Action>();
  private move: { heading: number; speed: number; tick: number } | undefined;
  private aim: number | undefined;
  private shotTick = -Infinity;
  private lastTick = 0;

  /** `cursor` gives the point of the map that is under the mouse, or where a finger was dragged. */
  constructor(private readonly cursor: () => Point | undefined) {}

  /** What the held keys ask for. `isPress` is true when one of them has just gone down. */
  steer(heading: number | undefined, turning: number, isPress: boolean): void {
    this.heading = heading;
    this.turning = turning;
    if (turning !== 0) this.isCursorAiming = false;
    if (isPress) {
      this.tapped = {
        heading: heading ?? this.tapped.heading,
        turning: turning || this.tapped.turning,
      };
    }
  }

  aimWithCursor(): void {
    this.isCursorAiming = true;
  }

  aimAt(frame: Frame, point: Point): void {
    this.isCursorAiming = false;
    this.order({ type: "aim", headingDegrees: bearing(frame.observation.self.position, point) });
  }

  aimAtNearestEnemy(frame: Frame): void {
    const enemy = nearest(enemiesIn(frame.observation), frame.observation.self.position);
    if (enemy) this.aimAt(frame, enemy.position);
  }

  /** Puts an action in the next command, in place of any other of its type. */
  order(action: Action): void {
    this.orders.set(action.type, action);
  }

  /** Drops what was pressed and has not been sent. Keys that are still held go on counting. */
  forgetPresses(): void {
    this.orders.clear();
    this.tapped = {};
  }

  situation({ observation: seen }: Frame, { agentStats: stats }: Baseline): Situation {
    const alongTorso = ahead(seen.self.position, seen.self.torsoFacingDegrees, MARK_METERS);
    const mark = (this.isCursorAiming ? this.cursor() : undefined) ?? alongTorso;
    return { seen, stats, mark, power: this.power };
  }

  /** The actions to send now. With none, nothing is sent, and a lockstep turn goes on waiting. */
  nextActions(frame: Frame, baseline: Baseline): Action[] {
    const { tick } = frame.state;
    const { self, arena } = frame.observation;
    if (tick < this.lastTick)
      [this.move, this.aim, this.shotTick] = [undefined, undefined, -Infinity];
    this.lastTick = tick;
    const isRealtime = baseline.clock === "realtime";
    const isAllowed = ({ type }: Action) => arena.allowedActions.includes(type);

    // Only executes wear a stun off, and a full one would swallow the orders, so they are kept.
    if (self.fullStunExecutesRemaining > 0) return [{ type: "wait" } as const].filter(isAllowed);

    const situation = this.situation(frame, baseline);
    const cooldown = situation.stats.projectCooldownSeconds * TICKS_PER_SECOND;
    const isReady =
      !self.overheated && tick - this.shotTick >= cooldown + (isRealtime ? TICKS_PER_STEP : 0);
    if (this.isFiring && isReady) this.order(shot(situation));
    if (this.orders.has("project")) this.shotTick = tick;
    this.orderMove(tick, baseline);
    this.orderAim(situation, baseline);
    const mustPassTime = isRealtime ? self.stunExecutesRemaining > 0 : this.isFiring;
    if (this.orders.size === 0 && mustPassTime) this.order({ type: "wait" });

    // An aim must come before the shot that waits for it, and before a scan, which it would end.
    const actions = [...this.orders.values()]
      .filter(isAllowed)
      .sort((a, b) => Number(b.type === "aim") - Number(a.type === "aim"));
    this.forgetPresses();
    for (const later of actions.splice(MAX_ACTIONS)) this.order(later);
    return actions;
  }

  private orderMove(tick: number, { clock, turnSeconds = 0, agentStats }: Baseline): void {
    const heading = this.heading ?? this.tapped.heading;
    const { move } = this;
    if (heading === undefined) {
      // Off the real-time clock a move lasts just its turn, and stopping must not spend another.
      const mustStop = move && clock === "realtime" && !this.orders.has("move");
      if (mustStop) this.order({ type: "move", speedMetersPerSecond: 0 });
      this.move = undefined;
      return;
    }
    const speed = agentStats.maxSpeedMetersPerSecond * (this.isCreeping ? CREEP_SHARE : 1);
    const isInForce =
      move?.heading === heading && move.speed === speed && tick - move.tick < RENEW_TICKS;
    if (isInForce && clock === "realtime") return;
    this.move = { heading, speed, tick };
    this.order({
      type: "move",
      headingDegrees: heading,
      speedMetersPerSecond: speed,
      durationSeconds: clock === "lockstep" ? turnSeconds : MOVE_SECONDS,
    });
  }

  private orderAim({ seen: { self }, mark }: Situation, baseline: Baseline): void {
    const turning = this.turning || this.tapped.turning;
    const ordered = this.orders.get("aim");
    let heading: number;
    if (ordered?.type === "aim") {
      heading = ordered.headingDegrees;
    } else if (turning) {
      const seconds = baseline.turnSeconds ?? TICKS_PER_STEP / TICKS_PER_SECOND;
      const degrees = Math.min(MAX_TURN_DEGREES, TURN_DEGREES_PER_SECOND * seconds);
      heading = self.torsoFacingDegrees + turning * degrees;
    } else {
      heading = bearing(self.position, mark);
      const isAimed =
        Math.abs(turnBetween(this.aim ?? self.torsoFacingDegrees, heading)) < LEAST_AIM_DEGREES;
      const isFiring = this.orders.has("project");
      const wouldEndScan = self.scanSecondsRemaining > 0 || this.orders.has("scan");
      const wouldSpendTurn = baseline.clock !== "realtime" && this.orders.size === 0;
      if (!this.isCursorAiming || (!isFiring && (isAimed || wouldEndScan || wouldSpendTurn)))
        return;
    }
    this.aim = heading;
    this.order({ type: "aim", headingDegrees: heading });
  }
}
