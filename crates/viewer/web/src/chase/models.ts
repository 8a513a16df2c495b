// Loads the look's glTF files, and makes copies of them that can be posed.
import { AnimationMixer, type Object3D, type Skeleton, type SkinnedMesh } from "three";
import {
  GLTFLoader,
  type GLTF,
  type GLTFLoaderPlugin,
  type GLTFParser,
} from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { request } from "../net/api";
import { discard, drawnIn } from "./disposal";

/** It has its own materials and skeletons, and shares its geometry. */
export interface Copy {
  root: Object3D;
  /** In the order of an entity's `joints`. */
  nodes: Object3D[];
  dispose(): void;
}

function flattened(root: Object3D): Object3D[] {
  const objects: Object3D[] = [];
  root.traverse((object) => objects.push(object));
  return objects;
}

interface Hierarchy {
  scene?: number;
  scenes?: { nodes?: number[] }[];
  nodes?: { children?: number[] }[];
}

/**
 * Leaves a file with one scene: its default, or else the first that has nodes, or else all nodes.
 * The loader gives each later scene copies of the nodes that it shares, which no pose would move.
 */
function oneScene(parser: GLTFParser): GLTFLoaderPlugin {
  const beforeRoot = () => {
    const json = parser.json as Hierarchy;
    const { scene = 0, scenes = [], nodes = [] } = json;
    const children = new Set(nodes.flatMap((node) => node.children ?? []));
    const tops = [...nodes.keys()].filter((node) => !children.has(node));
    json.scenes = [[scenes[scene], ...scenes].find((it) => it?.nodes?.length) ?? { nodes: tops }];
    json.scene = 0;
    return null;
  };
  return { name: "one-scene", beforeRoot };
}

/** A quantized mesh gets its size from its skin, so the geometry's own sphere will not do. */
function boundSkinnedMeshes(scene: Object3D): void {
  scene.updateMatrixWorld(true);
  for (const mesh of drawnIn(scene)) {
    if (!("skeleton" in mesh)) continue;
    const skinned = mesh as SkinnedMesh;
    skinned.computeBoundingSphere();
    // Roomy enough for any pose, which avoids skinning every vertex again.
    if (skinned.boundingSphere) skinned.boundingSphere.radius *= 2.5;
  }
}

export class Model {
  private constructor(
    private readonly gltf: GLTF,
    private readonly nodes: Object3D[],
  ) {}

  static async load(url: string, indices: number[], token: string | undefined): Promise<Model> {
    const bytes = await (await request(url, { token })).arrayBuffer();
    const loader = new GLTFLoader().register(oneScene);
    const gltf = await loader.parseAsync(bytes, url.replace(/[^/]*$/, ""));
    boundSkinnedMeshes(gltf.scene);
    const node = (index: number) => gltf.parser.getDependency("node", index) as Promise<Object3D>;
    return new Model(gltf, await Promise.all(indices.map(node)));
  }

  /** The stage sends no joints for far entities, so a copy starts at the end of `restClip`. */
  copy(restClip: string): Copy {
    const root = clone(this.gltf.scene);
    const [originals, copies] = [flattened(this.gltf.scene), flattened(root)];
    const nodes = this.nodes.map((node) => copies[originals.indexOf(node)] ?? node);
    const meshes = drawnIn(root);
    const skeletons = new Map<unknown, Skeleton>();
    for (const mesh of meshes) {
      mesh.material = mesh.material.clone();
      mesh.castShadow = mesh.receiveShadow = true;
      if (!("skeleton" in mesh)) continue;
      const skinned = mesh as SkinnedMesh;
      // Cloning gives each material's mesh a skeleton to upload, where one for the skin will do.
      const skin = skinned.skeleton.boneInverses;
      skinned.skeleton = skeletons.get(skin) ?? skinned.skeleton;
      skeletons.set(skin, skinned.skeleton);
    }
    const { animations } = this.gltf;
    // Any pose is better than a T-pose, but a door with no skin rests as it was modelled.
    const fallback = skeletons.size > 0 ? animations[0] : undefined;
    const clip = animations.find(({ name }) => name === restClip) ?? fallback;
    if (clip) {
      const mixer = new AnimationMixer(root);
      mixer.clipAction(clip).play();
      mixer.setTime(clip.duration * 0.999);
    }
    const dispose = () => {
      for (const mesh of meshes) mesh.material.dispose();
      for (const skeleton of skeletons.values()) skeleton.dispose();
    };
    return { root, nodes, dispose };
  }

  dispose(): void {
    discard(this.gltf.scene);
  }
}
