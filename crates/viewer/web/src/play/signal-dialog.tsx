// Writes a signal, with the last one that came in view, since it may ask for an answer.
import { useState } from "preact/hooks";
import { Dialog } from "../shell/dialog";
import { Choice, Form, type Fields } from "../shell/form";
import type { Action } from "../wire/command";
import type { Frame } from "../wire/frame";
import type { Point } from "../wire/world";

interface Props {
  frame: Frame;
  lastHeard: string | undefined;
  onSend: (signal: Action) => void;
  onClose: () => void;
}

export function SignalDialog({ frame, lastHeard, onSend, onClose }: Props) {
  const { self, arena } = frame.observation;
  // As they were on opening, or the list would change under the pointer.
  const [zones] = useState(arena.worldZones);
  const places = new Map<string, Point>(
    zones.map(({ id, position }) => [`The zone ${id}`, position]),
  );
  const send = (field: Fields) => {
    const place = field("place");
    const at = place === undefined ? undefined : (places.get(place) ?? self.position);
    const position = at && { x: at.x, y: at.y };
    onSend({ type: "signal", message: field("message") ?? "", position });
    onClose();
  };
  return (
    <Dialog title="Signal your team" onClose={onClose}>
      {lastHeard && (
        <p class="last-heard">
          Last heard: <q>{lastHeard}</q>
        </p>
      )}
      <Form action="Send" onSubmit={send}>
        <label>
          <span>Message</span>
          <input name="message" maxLength={256} autocomplete="off" required />
        </label>
        <Choice label="Position" name="place" unset="None" options={["Mine", ...places.keys()]} />
      </Form>
    </Dialog>
  );
}
