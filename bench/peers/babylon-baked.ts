// A glTF character as Babylon.js draws crowds: one mesh, whose thin instances read baked bone matrices from a texture.
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { BakedVertexAnimationManager } from '@babylonjs/core/BakedVertexAnimation/bakedVertexAnimationManager.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Scene } from '@babylonjs/core/scene.js';

/** The instance buffer that holds a first frame, a last frame, an offset in frames, and frames a second. */
export const BAKED_SETTINGS = 'bakedVertexAnimationSettingsInstanced';
export const BAKED_FRAME_RATE = 60;

/** The file has one material and one skeleton. `ranges` has the first and last frame of each of `clips`. */
export async function loadBaked(scene: Scene, source: string | Uint8Array, clips: readonly (string | number)[]) {
  const loaded = await ImportMeshAsync(source, scene, typeof source === 'string' ? {} : { pluginExtension: '.glb' });
  const parts = loaded.meshes.filter((part) => part.getTotalVertices() > 0) as Mesh[];
  const skinned = parts.find((part) => part.skeleton) as Mesh;
  const rigid = parts.filter((part) => !part.skeleton);
  const [skeleton] = loaded.skeletons;
  const boneCount = skeleton.bones.length;

  // Its baker plays a skeleton's own ranges and knows no rigid parts, so the frames are gathered here.
  const frames: number[][] = [];
  for (const group of loaded.animationGroups) group.stop();
  const ranges = clips.map((clip) => {
    const [group] = loaded.animationGroups.filter(({ name }, index) => clip === name || clip === index);
    const first = frames.length;
    group.start();
    for (let frame = group.from; frame <= group.to; frame++) {
      group.goToFrame(frame);
      for (const node of loaded.transformNodes) node.computeWorldMatrix(true);
      skeleton.prepare(true);
      const [bones, world] = [skeleton.getTransformMatrices(skinned), skinned.computeWorldMatrix(true)];
      const matrices = [
        ...skeleton.bones.map((_, bone) => Matrix.FromArray(bones, bone * 16).multiply(world)),
        ...rigid.map((part) => part.computeWorldMatrix(true)),
      ];
      frames.push(matrices.flatMap((matrix) => [...matrix.asArray()]));
    }
    group.stop();
    return [first, frames.length - 1];
  });

  // Each rigid part follows a bone of its own, so that the whole character is one draw.
  const [merged, ...others] = parts.map((part) => {
    const { positions, normals, uvs, colors, indices, matricesIndices, matricesWeights } = VertexData.ExtractFromMesh(
      part,
      true,
      true,
    );
    const length = part.getTotalVertices() * 4;
    return Object.assign(new VertexData(), {
      ...{ positions, normals, uvs, colors, indices },
      matricesIndices: matricesIndices ?? new Float32Array(length).fill(boneCount + rigid.indexOf(part)),
      matricesWeights: matricesWeights ?? new Float32Array(length).map((_, at) => Number(at % 4 === 0)),
    });
  });
  const mesh = new Mesh('character', scene);
  (others.length > 0 ? merged.merge(others) : merged).applyToMesh(mesh);
  const { material, sideOrientation, numBoneInfluencers } = skinned;
  Object.assign(mesh, { material, sideOrientation, numBoneInfluencers, skeleton });
  for (const group of [...loaded.animationGroups]) group.dispose();
  for (const bone of skeleton.bones) bone.linkTransformNode(null);
  loaded.meshes[0].dispose();

  const manager = new BakedVertexAnimationManager(scene);
  manager.texture = RawTexture.CreateRGBATexture(
    new Float32Array(frames.flat()),
    (boneCount + rigid.length) * 4,
    frames.length,
    scene,
    false,
    false,
    Constants.TEXTURE_NEAREST_SAMPLINGMODE,
    Constants.TEXTURETYPE_FLOAT,
  );
  mesh.bakedVertexAnimationManager = manager;
  mesh.alwaysSelectAsActiveMesh = mesh.doNotSyncBoundingInfo = true;
  mesh.freezeWorldMatrix();
  return { mesh, manager, ranges };
}
