// The bubble around a unit whose shield is up.
import { AdditiveBlending, Color, Mesh, ShaderMaterial, SphereGeometry } from "three";

const vertexShader = /* glsl */ `
  varying vec3 facing, towardsEye, place;
  void main() {
    vec4 seen = modelViewMatrix * vec4(position, 1.0);
    facing = normalMatrix * normal;
    towardsEye = -seen.xyz;
    place = position;
    gl_Position = projectionMatrix * seen;
  }`;

const fragmentShader = /* glsl */ `
  uniform vec3 color;
  uniform float strength, seconds;
  varying vec3 facing, towardsEye, place;
  void main() {
    float rim = pow(1.0 - min(1.0, abs(dot(normalize(facing), normalize(towardsEye)))), 2.5);
    float bands = smoothstep(0.8, 1.0, sin(place.y * 34.0 - seconds * 5.0));
    gl_FragColor = vec4(color, strength * (0.05 + rim * 0.8 + bands * (0.05 + rim * 0.4)));
    #include <colorspace_fragment>
  }`;

/** The shield's energy at which the bubble is at its brightest. */
const BRIGHTEST = 20;

export class Shield {
  private readonly uniforms = {
    color: { value: new Color() },
    strength: { value: 0 },
    seconds: { value: 0 },
  };
  readonly mesh = new Mesh(
    new SphereGeometry(1, 28, 18),
    new ShaderMaterial({
      uniforms: this.uniforms,
      vertexShader,
      fragmentShader,
      transparent: true,
      depthWrite: false,
      blending: AdditiveBlending,
    }),
  );

  show(energy: number, radius: number, color: Color, seconds: number): void {
    this.mesh.name = "shield";
    this.mesh.visible = energy > 0;
    this.mesh.scale.set(radius * 2, radius * 2.6, radius * 2);
    this.mesh.position.y = radius * 2;
    this.uniforms.color.value.copy(color).addScalar(0.15);
    this.uniforms.strength.value = 0.4 + 0.6 * Math.min(1, energy / BRIGHTEST);
    this.uniforms.seconds.value = seconds;
  }
}
