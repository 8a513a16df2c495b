// The frame of every view of a match: the bar, the stage, the side panel and the foot.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Scene } from "../scene/scene";
import { IconButton } from "../shell/icon";
import { useTitle } from "../shell/route";
import { TopBar } from "../shell/top-bar";
import { useKeys } from "../shell/use-keys";
import { spaced } from "./wording";

interface Props {
  name: string;
  mode: string;
  /** In a scenario the stages decide, whatever the mode. */
  scene: Scene | undefined;
  /** A phase, or `replay`. */
  status: string;
  /** More chips, after the status. */
  chips?: ComponentChildren;
  bar?: ComponentChildren;
  panel: ComponentChildren;
  foot?: ComponentChildren;
  /** The stage. */
  children: ComponentChildren;
}

export function MatchLayout(props: Props) {
  const { name, mode, scene, status, chips, bar, panel, foot, children } = props;
  const [hasPanel, setPanel] = useState(true);
  const togglePanel = () => setPanel(!hasPanel);
  useTitle(name);
  useKeys({ b: togglePanel });
  return (
    <div class={hasPanel ? "match" : "match wide"}>
      <TopBar>
        <div class="match-title">
          <h1>{name}</h1>
          <span class="chip mode">{scene?.params.scenario ? "scenario" : spaced(mode)}</span>
          <span class={`chip status ${status}`}>{status}</span>
          {chips}
        </div>
        {bar}
        <IconButton
          icon="panel"
          label="Side panel"
          hint="B"
          isOn={hasPanel}
          onClick={togglePanel}
        />
      </TopBar>
      <main class="stage">{children}</main>
      {foot && <div class="foot">{foot}</div>}
      {hasPanel && <aside class="panel">{panel}</aside>}
    </div>
  );
}

interface SectionProps {
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, tools, children }: SectionProps) {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}
