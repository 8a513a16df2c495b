// What lies over the picture: the `/feel` panel, the sound button and a notice.
import { useState } from "preact/hooks";
import { FeelPanel, type FeelSource } from "./feel-panel";
import type { AudioPlayer } from "./audio";

interface OverlayProps {
  source: FeelSource | undefined;
  audio: AudioPlayer;
  notice: string | undefined;
}

export function Overlay({ source, audio, notice }: OverlayProps) {
  const [isAudible, setAudible] = useState(false);
  const toggleSound = () => {
    if (isAudible) audio.turnOff();
    else audio.turnOn();
    setAudible(!isAudible);
  };
  return (
    <>
      {source && <FeelPanel source={source} />}
      <button type="button" class="chase-sound" aria-pressed={isAudible} onClick={toggleSound}>
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M3 9v6h4l5 4V5L7 9Z" />
          <path d={isAudible ? "M16 9q2.5 3 0 6M19 6q5 6 0 12" : "m16 9 6 6m0-6-6 6"} />
        </svg>
        Sound
      </button>
      {notice && (
        <p class="chase-notice" role="status">
          {notice}
        </p>
      )}
    </>
  );
}
