// The materials of the terrain, with textures that are painted when the view opens.
import {
  AdditiveBlending,
  CanvasTexture,
  DoubleSide,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshPhongMaterial,
  RepeatWrapping,
  SRGBColorSpace,
} from "three";
import { grain, HAZARD_LIGHT, RIFT_LIGHT, WELL_LIGHT } from "../../tactical/tile-surfaces";

type Pen = CanvasRenderingContext2D;
type Painter = (pen: Pen) => void;

const TEXELS = 256;

function box(pen: Pen, fill: string, x: number, y: number, width: number, height: number) {
  pen.fillStyle = fill;
  pen.fillRect(x, y, width, height);
}

function stroke(pen: Pen, color: string, width: number, path: string) {
  pen.strokeStyle = color;
  pen.lineWidth = width;
  pen.stroke(new Path2D(path));
}

function speckle(pen: Pen, count: number, size: number, light: string, dark: string) {
  for (let spot = 0; spot < count; spot++) {
    const side = size * (0.3 + grain(spot, 3));
    box(pen, spot % 2 ? light : dark, grain(spot, 1), grain(spot, 2), side, side);
  }
}

/** A square plate with a seam round it and a bolt in each corner. */
function plate(pen: Pen, fill: string) {
  box(pen, "#141b2b", 0, 0, 1, 1);
  box(pen, fill, 0.012, 0.012, 0.976, 0.976);
  speckle(pen, 260, 0.03, "#ffffff05", "#00000009");
  stroke(pen, "#ffffff16", 0.012, "M.02 .02H.98V.98H.02Z");
  for (const x of [0.075, 0.9]) for (const y of [0.075, 0.9]) box(pen, "#0005", x, y, 0.025, 0.025);
}

const floor: Painter = (pen) => {
  plate(pen, "#525b6e");
  stroke(pen, "#0000001c", 0.012, "M.26 .18H.74L.82 .26V.74L.74 .82H.26L.18 .74V.26Z");
};

const grating: Painter = (pen) => {
  plate(pen, "#4a5366");
  for (let slot = 0; slot < 7; slot++) box(pen, "#151c2c", 0.2, 0.2 + slot * 0.092, 0.6, 0.048);
};

const rampLight: Painter = (pen) =>
  stroke(pen, "#6f9fc8", 0.055, "M.26 .26 .46 .5 .26 .74M.54 .26 .74 .5 .54 .74");

const slick: Painter = (pen) => {
  box(pen, "#4a7f9f", 0, 0, 1, 1);
  stroke(pen, "#d8f4ff22", 0.07, "M.15 .7 .6 .2M.5 .82 .82 .46");
  stroke(pen, "#d8f4ff55", 0.006, "M0 .3 .3 .42 .55 .35 .8 .45 1 .3M.4 0 .3 .42 .48 .7 .4 1");
};

const rubble: Painter = (pen) => {
  box(pen, "#57525a", 0, 0, 1, 1);
  speckle(pen, 900, 0.035, "#b0a49a30", "#00000038");
};

const wellLight: Painter = (pen) => {
  stroke(pen, WELL_LIGHT, 0.04, "M.12 .5a.38 .38 0 1 0 .76 0a.38 .38 0 1 0-.76 0");
  stroke(pen, "#c8ffec", 0.1, "M.5 .3V.7M.3 .5H.7");
};

const hazardLight: Painter = (pen) => {
  pen.clip(new Path2D("M.05 .05H.95V.95H.05Z"));
  stroke(pen, HAZARD_LIGHT, 0.15, "M-.5 1 1-.5M-.5 1.5 1.5-.5M0 1.5 1.5 0M-1 1 1-1M0 2 2 0");
};

/** These two are stretched over a wall's whole height. */
const wall: Painter = (pen) => {
  box(pen, "#1a2236", 0, 0, 1, 1);
  box(pen, "#8490ab", 0, 0, 1, 0.055);
  box(pen, "#66728e", 0.015, 0.1, 0.97, 0.5);
  box(pen, "#555f7a", 0.015, 0.608, 0.97, 0.28);
  box(pen, "#2b3550", 0, 0.9, 1, 0.1);
  speckle(pen, 300, 0.02, "#ffffff05", "#00000009");
  stroke(pen, "#0000002a", 0.008, "M.14 .14H.86V.5L.72 .56H.14Z");
  box(pen, "#ffffff1c", 0.015, 0.1, 0.97, 0.005);
  box(pen, "#ffffff14", 0.015, 0.608, 0.97, 0.005);
};

const wallLight: Painter = (pen) => {
  box(pen, "#12304a", 0, 0.055, 1, 0.045);
  box(pen, "#6fd0ff", 0, 0.07, 1, 0.014);
};

const pillar: Painter = (pen) => {
  wall(pen);
  box(pen, "#222b42", 0.3, 0.1, 0.4, 0.8);
  for (let slat = 0; slat < 7; slat++) box(pen, "#5a6b92", 0.34, 0.66 + slat * 0.032, 0.32, 0.014);
};

const pillarLight: Painter = (pen) => {
  wallLight(pen);
  box(pen, "#2a2416", 0.41, 0.19, 0.18, 0.37);
  box(pen, "#ffe2b0", 0.47, 0.21, 0.06, 0.33);
};

const ledge: Painter = (pen) => {
  plate(pen, "#566280");
  stroke(pen, "#00000030", 0.07, "M.1 .1 .9 .9M.9 .1 .1 .9");
};

const riftLight: Painter = (pen) => {
  box(pen, "#220a36", 0, 0, 1, 1);
  const cracks =
    "M.3 0 .42 .14 .24 .3 .5 .46 .36 .62 .46 .8 .3 1M.5 .46 .78 .38 1 .5M0 .5 .14 .56 .36 .62" +
    "M.78 .38 .7 .2 .84 0M.46 .8 .74 .76 .84 1";
  stroke(pen, `${RIFT_LIGHT}30`, 0.11, cracks);
  stroke(pen, RIFT_LIGHT, 0.03, cracks);
  stroke(pen, "#fbe6ff", 0.008, cracks);
};

export type Surfaces = ReturnType<typeof paintSurfaces>;
export type Surface = keyof Surfaces;

export function paintSurfaces(anisotropy: number) {
  const texture = (painter: Painter) => {
    const canvas = Object.assign(document.createElement("canvas"), {
      width: TEXELS,
      height: TEXELS,
    });
    const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
    pen?.scale(TEXELS, TEXELS);
    if (pen) painter(pen);
    const settings = { colorSpace: SRGBColorSpace, wrapT: RepeatWrapping, anisotropy };
    return Object.assign(new CanvasTexture(canvas), settings);
  };
  const matte = (base: Painter, light?: Painter) =>
    new MeshLambertMaterial({
      vertexColors: true,
      map: texture(base),
      ...(light && { emissive: "#ffffff", emissiveMap: texture(light) }),
    });
  const plain = (fill: string) => (pen: Pen) => plate(pen, fill);
  const lit = { vertexColors: true, side: DoubleSide, forceSinglePass: true };
  return {
    floor: matte(floor),
    grating: matte(grating),
    ramp: matte(plain("#566680"), rampLight),
    rubble: matte(rubble),
    well: matte(plain("#17423f"), wellLight),
    hazard: matte(plain("#2a1e12"), hazardLight),
    roof: matte(plain("#5f6a86")),
    wall: matte(wall, wallLight),
    pillar: matte(pillar, pillarLight),
    ledge: matte(ledge),
    rift: matte(plain("#2c1544"), riftLight),
    slick: new MeshPhongMaterial({
      vertexColors: true,
      map: texture(slick),
      specular: "#7fa8c8",
      shininess: 50,
    }),
    trim: new MeshBasicMaterial({ ...lit, polygonOffset: true, polygonOffsetFactor: -2 }),
    aura: new MeshBasicMaterial({
      ...lit,
      transparent: true,
      depthWrite: false,
      blending: AdditiveBlending,
      fog: false,
    }),
  };
}
