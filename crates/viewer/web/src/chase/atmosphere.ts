// The sky, the fog and the lights. They travel with the camera, so they suit a map of any size.
import {
  BackSide,
  BufferGeometry,
  Color,
  DirectionalLight,
  Float32BufferAttribute,
  Fog,
  Group,
  HemisphereLight,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Points,
  PointsMaterial,
  SphereGeometry,
  Vector3,
  type Camera,
  type Scene,
} from "three";
import { grain } from "../tactical/tile-surfaces";

/** The fog is whole at this distance, and nothing beyond it is drawn. */
export const SIGHT_METERS = 56;
export const SKY_METERS = 150;

const HAZE = new Color("#1c2b4d");
const ZENITH = new Color("#04060f");
const TO_SUN = new Vector3(-0.45, 0.8, 0.4).normalize();
const SHADOW_METERS = 34;

const sunSpace = new Matrix4().lookAt(TO_SUN, new Vector3(), new Vector3(0, 1, 0));
const fromWorld = sunSpace.clone().invert();

/** A sphere whose colour is a function of the direction from its centre. */
function globe(radius: number, colorAt: (direction: Vector3) => Color) {
  const geometry = new SphereGeometry(radius, 40, 48);
  const normals = geometry.getAttribute("normal");
  const colors = Array.from({ length: normals.count }, (_, index) =>
    colorAt(new Vector3().fromBufferAttribute(normals, index)).toArray(),
  );
  geometry.setAttribute("color", new Float32BufferAttribute(colors.flat(), 3));
  const material = new MeshBasicMaterial({ vertexColors: true, fog: false, toneMapped: false });
  return new Mesh(geometry, material);
}

function stars(): Points {
  const [places, colors]: [number[], number[]] = [[], []];
  for (let star = 0; star < 2400; star++) {
    const y = grain(star, 1) * 2 - 1;
    if (Math.abs(y) < 0.1) continue;
    const at = new Vector3().setFromSphericalCoords(1, Math.acos(y), grain(star, 2) * 2 * Math.PI);
    places.push(...at.multiplyScalar(SKY_METERS * 0.95).toArray());
    colors.push(...new Color("#cfe0ff").multiplyScalar(0.12 + grain(star, 3) ** 4).toArray());
  }
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(places, 3))
    .setAttribute("color", new Float32BufferAttribute(colors, 3));
  const look = { size: 1.6, sizeAttenuation: false, vertexColors: true, fog: false };
  return new Points(geometry, new PointsMaterial({ ...look, toneMapped: false }));
}

function planet(radius: number, place: Vector3, day: string): Mesh {
  const body = globe(radius, (direction) => {
    const bands = 0.8 + 0.12 * Math.sin(direction.y * 15) + 0.08 * Math.sin(direction.y * 37);
    const light = MathUtils.smoothstep(direction.dot(TO_SUN), -0.05, 0.9) * bands;
    return HAZE.clone().multiplyScalar(0.7).lerp(new Color(day), light);
  });
  body.position.copy(place.setLength(SKY_METERS * 0.78));
  return body;
}

export class Atmosphere {
  private readonly sky = new Group();
  private readonly sun = new DirectionalLight("#ffe9d0", 3.3);
  /** Shines from the camera, so that the side of a mech that it sees is never black. */
  private readonly fill = new DirectionalLight("#d5e0ff", 1.1);

  constructor(scene: Scene) {
    const dome = globe(SKY_METERS, ({ y }) =>
      HAZE.clone().lerp(ZENITH, MathUtils.smoothstep(Math.abs(y), 0.04, 0.42)),
    );
    dome.material.side = BackSide;
    // Last of the opaque things, so that only the pixels left over are shaded.
    dome.renderOrder = 1;
    this.sky.add(dome, stars());
    this.sky.add(planet(15, new Vector3(1, 0.06, -0.45), "#e9b48a"));
    this.sky.add(planet(5, new Vector3(-0.5, 0.12, -1), "#9fd0ee"));

    const { shadow } = this.sun;
    this.sun.castShadow = true;
    shadow.camera.right = shadow.camera.top = SHADOW_METERS / 2;
    shadow.camera.left = shadow.camera.bottom = -SHADOW_METERS / 2;
    shadow.camera.far = 80;

    scene.fog = new Fog(HAZE, 6, SIGHT_METERS);
    scene.add(this.sky, this.sun, this.sun.target, this.fill);
    scene.add(new HemisphereLight("#c2d2f2", "#4c5066", 1.7));
  }

  /** A coarse picture gets coarse shadows, which would otherwise cost more than the rest of it. */
  setDetail(detail: number): void {
    const { shadow } = this.sun;
    const texels = 2 ** Math.round(Math.log2(2048 * detail ** 1.5));
    shadow.normalBias = (2 * SHADOW_METERS) / texels;
    shadow.radius = Math.max(1, texels / 800);
    if (texels === shadow.mapSize.x) return;
    shadow.mapSize.setScalar(texels);
    shadow.dispose();
    shadow.map = null;
  }

  follow(camera: Camera): void {
    this.sky.position.copy(camera.position);
    const ahead = camera.getWorldDirection(new Vector3());
    this.fill.position.copy(ahead).negate();
    // Moving by whole texels keeps the edges of shadows from crawling.
    const texel = SHADOW_METERS / this.sun.shadow.mapSize.x;
    const centre = ahead.multiplyScalar(SHADOW_METERS * 0.36).add(camera.position);
    centre.applyMatrix4(fromWorld).divideScalar(texel).round().multiplyScalar(texel);
    this.sun.target.position.copy(centre.applyMatrix4(sunSpace));
    this.sun.position.copy(centre).addScaledVector(TO_SUN, 40);
  }
}
