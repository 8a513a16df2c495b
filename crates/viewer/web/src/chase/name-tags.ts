// Names over the units and zones in plain sight, as elements laid over the picture.
import type { Camera, Vector3 } from "three";
import type { Grid } from "../scene/grid";
import { isInSight } from "./terrain/heights";

const MOST_TAGS = 16;
const FARTHEST_METERS = 32;

export interface Tag {
  text: string;
  color: string;
  at: Vector3;
}

export class NameTags {
  readonly element = Object.assign(document.createElement("div"), { className: "chase-tags" });
  private readonly spans: HTMLElement[] = [];

  show(tags: Tag[], camera: Camera, grid: Grid): void {
    const eye = camera.position;
    const shown = tags
      .map((tag) => ({
        ...tag,
        meters: tag.at.distanceTo(eye),
        on: tag.at.clone().project(camera),
      }))
      .filter(({ meters, on }) => meters < FARTHEST_METERS && on.toArray().every((v) => v * v < 1))
      .filter(({ at }) => isInSight(grid, eye, at))
      .sort((a, b) => a.meters - b.meters)
      .slice(0, MOST_TAGS)
      .reverse();
    for (const spare of this.spans.splice(shown.length)) spare.remove();
    shown.forEach(({ text, color, meters, on }, index) => {
      const span = (this.spans[index] ??= this.element.appendChild(document.createElement("span")));
      if (span.textContent !== text) span.textContent = text;
      span.style.color = color;
      span.style.opacity = `${Math.min(1, (FARTHEST_METERS - meters) / 10)}`;
      span.style.translate = `calc(${50 + on.x * 50}cqw - 50%) calc(${50 - on.y * 50}cqh - 100%)`;
    });
  }
}
