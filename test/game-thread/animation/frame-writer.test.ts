import fc from 'fast-check';
import { createWorld } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createCharacter } from '../../../demo/character/index.js';
import { reachOfFrame } from '../../../src/game-thread/animation/frame-bounds.js';
import { FrameWriter } from '../../../src/game-thread/animation/frame-writer.js';
import { NodePose } from '../../../src/game-thread/animation/node-pose.js';
import { writeFrame } from '../../../src/game-thread/animation/write-frame.js';
import { createRandom } from '../../../src/game-thread/values/random.js';
import { POSE } from '../../../src/shared/pose.js';
import { POSE_HEADER, rigOf } from '../../../src/shared/skeletal/rig.js';
import { GltfBuilder } from '../assets/gltf-builder.js';
import { createOddCharacter } from '../skeletal/odd-character.js';
import { createWalker } from './walker.js';

test('writes the frames that doubles give, for any pose and any order of models (seed 3)', async () => {
  const world = createWorld();
  const files = [await createCharacter(), await createOddCharacter(), createWalker({ unit: 100, zUp: true })];
  const models = await Promise.all(files.map((file) => world.loadModel(file)));
  const check = (model, seed, mirrors) => {
    const random = createRandom(seed);
    const pose = new NodePose(model);
    const { values } = pose;
    for (let at = 0; at < values.length; at++) values[at] += (random() - 0.5) * 0.5 * (Math.abs(values[at]) || 1);
    for (let node = 0; node < model.nodes.length; node++) {
      const turn = values.subarray(node * POSE.stride + POSE.quaternion).subarray(0, 4);
      const length = Math.hypot(...turn);
      turn.set(turn.map((part) => part / length));
    }
    if (mirrors) values[Math.floor(random() * model.nodes.length) * POSE.stride + POSE.scale + 1] *= -1;
    const [fast, plain] = [0, 1].map(() => new Float32Array(rigOf(model).frameFloats));
    const mayMirror = FrameWriter.of(model).write(pose, fast);
    writeFrame(model, pose.update(), plain, 0);
    const reach = reachOfFrame(model, plain, 0);
    plain[POSE_HEADER.reach] = reach;
    expect(mayMirror).toBe(pose.mayMirror);
    expect(Math.max(...fast.map((value, at) => Math.abs(value - plain[at])))).toBeLessThan(2e-6 * reach);
  };
  const indexed = (index, ...rest) => check(models[index], ...rest);
  fc.assert(fc.property(fc.nat(2), fc.nat(), fc.boolean(), indexed), { seed: 3, numRuns: 150 });
});

test.for([
  ['lies far out', 1, 1e6],
  ['has too many nodes', 2000, 0],
])('leaves a model that %s to doubles', async ([, count, x]) => {
  const builder = new GltfBuilder();
  const mesh = builder.mesh();
  for (let index = 0; index < count; index++) builder.root({ mesh, translation: [x, 0, 0] });
  const model = await createWorld().loadModel(builder.glb());
  expect([model.nodes.length, FrameWriter.of(model)]).toEqual([count, undefined]);
});
