// The keyboard and the mouse of a player.
import { bearing } from "../scene/geometry";
import { claimKey } from "../shell/use-keys";
import { ABILITIES, type Ability } from "./abilities";
import type { CommandBuilder } from "./command-builder";

const DRIVING_KEYS = ["KeyW", "KeyA", "KeyS", "KeyD"];
const TURNING_KEYS = ["ArrowLeft", "ArrowRight"];
const [LEFT_BUTTON, RIGHT_BUTTON] = [0, 2];

export const POWERS = [0.25, 0.5, 0.75, 1];

export interface PlayActions {
  use(ability: Ability): void;
  setPower(power: number): void;
  aimAtNearestEnemy(): void;
  driveToCursor(): void;
  writeSignal(): void;
  /** Called after each input. */
  flush(): void;
}

const isOnBoard = ({ target }: Event) => target instanceof HTMLCanvasElement;

/** `playActions` is asked for anew at each input, since a render replaces it. */
export function listenForControls(
  builder: CommandBuilder,
  playActions: () => PlayActions,
  signal: AbortSignal,
): void {
  const held = new Set<string>();
  const axis = (less: string, more: string) => Number(held.has(more)) - Number(held.has(less));
  const on = <Type extends keyof WindowEventMap>(
    type: Type,
    listener: (event: WindowEventMap[Type]) => void,
  ) => {
    const listenAndSend = (event: WindowEventMap[Type]) => {
      const heldBefore = held.size;
      listener(event);
      const way = { x: axis("KeyA", "KeyD"), y: axis("KeyW", "KeyS") };
      const heading = way.x || way.y ? (bearing({ x: 0, y: 0 }, way) + 360) % 360 : undefined;
      builder.steer(heading, axis("ArrowLeft", "ArrowRight"), held.size > heldBefore);
      builder.isFiring = held.has("Space") || held.has("Mouse");
      playActions().flush();
    };
    addEventListener(type, listenAndSend, { signal });
  };
  const press = (code: string) => {
    const ability = ABILITIES.find((each) => each.code === code);
    const power = POWERS.find((_, index) => code === `Digit${index + 1}`);
    if (ability) return () => playActions().use(ability);
    if (power) return () => playActions().setPower(power);
    if (code === "ArrowUp") return () => playActions().aimAtNearestEnemy();
    if (code === "Enter") return () => playActions().writeSignal();
    return undefined;
  };

  on("keydown", (event) => {
    builder.isCreeping = event.shiftKey;
    const act = press(event.code);
    const isHeldKey = DRIVING_KEYS.includes(event.code) || TURNING_KEYS.includes(event.code);
    if (!(act ?? isHeldKey) || !claimKey(event)) return;
    held.add(event.code);
    if (!event.repeat || event.code === "KeyX" || event.code === "ArrowUp") act?.();
  });
  on("keyup", (event) => {
    builder.isCreeping = event.shiftKey;
    held.delete(event.code);
  });
  on("blur", () => held.clear());
  on("pointermove", (event) => {
    if (isOnBoard(event) && event.pointerType === "mouse") builder.aimWithCursor();
  });
  // Mouse events, unlike pointer events, tell of a second button while one is down.
  let isMouse = true;
  on("pointerdown", (event) => (isMouse = event.pointerType === "mouse"));
  on("mousedown", (event) => {
    if (!isOnBoard(event) || !isMouse) return;
    builder.aimWithCursor();
    if (event.button === RIGHT_BUTTON) playActions().driveToCursor();
    if (event.button !== LEFT_BUTTON) return;
    held.add("Mouse");
    press("Space")?.();
  });
  on("mouseup", (event) => event.button === LEFT_BUTTON && held.delete("Mouse"));
  on("contextmenu", (event) => isOnBoard(event) && event.preventDefault());
}
