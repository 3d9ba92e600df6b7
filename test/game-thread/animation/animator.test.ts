import { createWorld, Group, SkeletalMesh } from 'twinloop/game';
import { expect, test, vi } from 'vitest';
import { Animator } from '../../../src/game-thread/animation/animator.js';
import { SkeletonPose } from '../../../src/game-thread/animation/skeleton-pose.js';
import { createOddCharacter } from '../skeletal/odd-character.js';

test('plays for any component as it does for a mesh, and falls silent when its clip has ended', async () => {
  const world = createWorld();
  const model = await world.loadModel(await createOddCharacter());
  const onPoseChange = vi.fn();
  const animator = new Animator(model, world.add(new Group()), onPoseChange);
  const mesh = world.add(new SkeletalMesh(model));
  for (const player of [animator, mesh]) player.play(0, {});
  world.step(5);
  for (const player of [animator, mesh]) player.crossFade(1, 0.5, { loop: false });
  world.step(5);
  const { matrices } = animator.sample(new SkeletonPose(model)).update();
  expect(matrices).toEqual(mesh.pose.matrices);
  expect(matrices).not.toEqual(model.restMatrices);

  world.step(600);
  onPoseChange.mockClear();
  world.step(5);
  expect([animator.finished, onPoseChange.mock.calls]).toEqual([true, []]);
});
