// One entity in the scene: its model or shape, placed, posed and painted.
import { Color, Group, MeshStandardMaterial, type Material } from "three";
import { blendRotation, blendVector, hasJumped } from "./blend";
import { discard, drawnIn } from "./disposal";
import type { Copy, Model } from "./models";
import { shapeOf } from "./shapes";
import { Shield } from "./shield";
import type { Entity } from "./stream";

const NUMBERS_PER_NODE = 10;

export class Actor {
  readonly root = new Group();
  readonly color = new Color();
  private readonly body: Copy;
  private readonly materials: Material[];
  private shield: Shield | undefined;
  private paintedAs: string | undefined;

  constructor(
    public entity: Entity,
    readonly model: Model | undefined,
  ) {
    this.body = model?.copy(entity.kind === "corpse" ? "down" : "idle") ?? shapeOf(entity);
    this.materials = drawnIn(this.body.root).map(({ material }) => material);
    this.root.name = entity.id;
    this.root.add(this.body.root);
  }

  pose(from: Entity, next: Entity | undefined, part: number): void {
    const to = next && !hasJumped(from.position, next.position) ? next : from;
    this.entity = from;
    blendVector(this.root.position, from.position, to.position, part);
    blendRotation(this.root.quaternion, from.rotation, to.rotation, part);
    if (this.model) this.body.root.scale.setScalar(from.scale);
    const [before, after = before] = [from.joints, to.joints];
    if (!before || !after) return;
    this.body.nodes.forEach((node, index) => {
      const at = index * NUMBERS_PER_NODE;
      blendVector(node.position, before, after, part, at);
      blendRotation(node.quaternion, before, after, part, at + 3);
      blendVector(node.scale, before, after, part, at + 7);
    });
  }

  /** A wreck is scorched, and its lights are out. */
  paint(color: string): void {
    if (color === this.paintedAs) return;
    const isWreck = this.entity.kind === "corpse";
    this.color.set(color);
    for (const material of this.materials) {
      if (!(material instanceof MeshStandardMaterial)) continue;
      const isTeam = material.name === "team";
      if (isTeam) material.color.copy(this.color);
      if (isWreck && (isTeam || !this.paintedAs)) material.color.multiplyScalar(0.22);
      if (material.name !== "glow") continue;
      material.emissive.copy(this.color).addScalar(0.12);
      material.emissiveIntensity = isWreck ? 0.03 : 2.2;
    }
    this.paintedAs = color;
  }

  /** Dithers it away, which needs no sorting of its parts. */
  fade(amount: number): void {
    this.body.root.visible = amount < 1;
    for (const material of this.materials) {
      if (amount > 0 && !material.alphaHash) material.alphaHash = material.needsUpdate = true;
      if (material.alphaHash) material.opacity = 1 - amount;
    }
  }

  showShield(seconds: number): void {
    const { shield = 0, radius } = this.entity;
    if (shield > 0 && !this.shield) {
      this.shield = new Shield();
      this.root.add(this.shield.mesh);
    }
    this.shield?.show(shield, radius, this.color, seconds);
  }

  dispose(): void {
    this.root.removeFromParent();
    this.body.dispose();
    if (this.shield) discard(this.shield.mesh);
  }
}
