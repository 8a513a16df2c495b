// The shapes of entities that have no model. As in a model, materials named `team` and `glow` are tinted.
import {
  BoxGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  Mesh,
  MeshStandardMaterial,
  OctahedronGeometry,
  TorusGeometry,
  type BufferGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { WELL_LIGHT } from "../tactical/tile-surfaces";
import { discard } from "./disposal";
import type { Copy } from "./models";
import type { Entity } from "./stream";

type Parts = Partial<Record<keyof typeof FINISHES, BufferGeometry[]>>;

const FINISHES = {
  frame: { color: "#39435a" },
  armour: { color: "#c9d2e2" },
  team: { color: "#a8845a" },
  glow: { color: "#000000", emissive: "#ffd27a" },
  charge: { color: "#000000", emissive: WELL_LIGHT },
};

const CORNERS = [0, 1, 2, 3].map((quarter) => (quarter * Math.PI) / 2);

const box = (width: number, height: number, y: number) =>
  new BoxGeometry(width, height, width).translate(0, y, 0);
const drum = (radius: number, height: number, y: number) =>
  new CylinderGeometry(radius, radius, height, 20).translate(0, y, 0);
const hoop = (radius: number, thickness: number) =>
  new TorusGeometry(radius, thickness, 6, 24).rotateX(Math.PI / 2);
const atCorners = (make: () => BufferGeometry, out: number) =>
  CORNERS.map((angle) => make().translate(out, 0, out).rotateY(angle));

/** At a radius of 1, standing on the origin. */
function partsOf(kind: Entity["kind"]): Parts {
  switch (kind) {
    case "crate":
      return {
        team: [box(1.5, 1.7, 0.9)],
        frame: [
          box(1.66, 0.24, 0.12),
          box(1.66, 0.2, 1.62),
          ...atCorners(() => box(0.26, 1.84, 0.92), 0.73),
        ],
        glow: [box(1.53, 0.07, 1.2)],
      };
    case "tow-target":
      return {
        team: [drum(0.85, 1.3, 0.85)],
        frame: [drum(1, 0.3, 0.15), drum(1, 0.25, 1.5)],
        armour: [
          hoop(0.3, 0.08)
            .rotateX(Math.PI / 2)
            .translate(0, 1.8, 0),
        ],
        glow: [drum(0.88, 0.16, 0.9)],
      };
    case "energy-cell":
      return {
        frame: [drum(1, 0.4, 0.2), drum(1, 0.3, 2.1), ...atCorners(() => box(0.2, 1.7, 1.2), 0.58)],
        armour: [drum(0.4, 0.25, 2.35)],
        charge: [drum(0.66, 1.6, 1.2)],
      };
    case "ball":
      return {
        armour: [new IcosahedronGeometry(1, 4).translate(0, 1, 0)],
        glow: [hoop(0.97, 0.06), hoop(0.97, 0.06).rotateX(Math.PI / 2)].map((band) =>
          band.translate(0, 1, 0),
        ),
      };
    case "flag":
      return {
        frame: [drum(1, 0.5, 0.25)],
        armour: [drum(0.1, 4, 2.25)],
        team: [new BoxGeometry(1.8, 1.1, 0.1).translate(1, 3.6, 0)],
        glow: [drum(1.03, 0.14, 0.35), drum(0.2, 0.25, 4.3)],
      };
    case "drone":
      return {
        team: [new OctahedronGeometry(0.75).scale(1, 0.55, 1.2)],
        armour: atCorners(() => hoop(0.42, 0.07), 0.68),
        glow: [drum(0.28, 0.2, -0.35), ...atCorners(() => drum(0.15, 0.08, 0), 0.68)],
      };
    case "corpse":
      return { frame: [drum(0.95, 0.5, 0.25)], team: [box(1, 0.5, 0.7).rotateZ(0.25)] };
    case "unit":
      return {
        team: [new CapsuleGeometry(0.9, 2, 4, 12).translate(0, 1.9, 0)],
        glow: [box(0.9, 0.25, 3).translate(0, 0, 0.5)],
      };
    default:
      return {};
  }
}

export function shapeOf({ kind, radius }: Entity): Copy {
  const root = new Group();
  for (const [name, parts] of Object.entries(partsOf(kind))) {
    const finish = FINISHES[name as keyof Parts];
    const material = new MeshStandardMaterial({ name, roughness: 0.55, ...finish });
    const loose = parts.map((part) => (part.index ? part.toNonIndexed() : part));
    const mesh = new Mesh(mergeGeometries(loose), material);
    mesh.castShadow = mesh.receiveShadow = true;
    root.add(mesh);
  }
  // A drone has no body in the simulation, and so may have no radius.
  root.scale.setScalar(kind === "drone" ? Math.max(radius, 0.22) : radius);
  return { root, nodes: [], dispose: () => discard(root) };
}
