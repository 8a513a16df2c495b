// A unit's frame, as its program got it.
import type { Baseline, Frame } from "../wire/frame";
import { JsonTree } from "./json-tree";
import { Section } from "./match-layout";

export function FrameTree({ frame, baseline }: { frame: Frame; baseline: Baseline | undefined }) {
  return (
    <Section title="Frame">
      <div class="frame-tree">
        <JsonTree name="observation" value={frame.observation} depth={1} />
        <JsonTree name="state" value={frame.state} depth={0} />
        <JsonTree name="arenaBaseline" value={baseline} depth={0} />
      </div>
    </Section>
  );
}
