import { join } from 'node:path';
import { aimBone, createWorld, SkeletalMesh, twoBoneIK } from 'twinloop/game';
import { expect, inject, test } from 'vitest';
import { widestGap } from '../assets/oracle.js';

const models = inject('models');
const WEAPONS = ['1H_Axe', '1H_Axe_Offhand', '2H_Axe', 'Mug', 'Barbarian_Round_Shield'];

test.skipIf(!models)('a real character swaps its weapon, looks, reaches, dodges and lends its clips', async () => {
  const world = createWorld();
  const model = await world.loadModel(join(models, 'Barbarian.glb'));
  const mesh = world.add(new SkeletalMesh(model.with({ hide: WEAPONS }), { rootMotion: true })).play('Running_A');
  mesh.addLayer({ root: 'chest' }).play('1H_Melee_Attack_Chop');
  const hitNodes = () => {
    const nodes = new Set();
    for (let ray = 0; ray < 144; ray++) {
      const origin = mesh.node('handslot.r').getWorldPosition();
      origin.set(-5, origin.y + (ray % 12) * 0.12 - 0.7, origin.z + Math.floor(ray / 12) * 0.12 - 0.7);
      nodes.add(world.raycast({ origin, direction: [1, 0, 0] })?.node);
    }
    return WEAPONS.filter((name) => nodes.has(name));
  };
  world.step(10);
  expect(hitNodes()).toEqual([]);
  mesh.node('2H_Axe').visible = true;
  expect(hitNodes()).toEqual(['2H_Axe']);

  const target = mesh.node('upperarm.l').getWorldPosition().add({ x: 0.2, y: 0.1, z: 0.2 });
  const hand = twoBoneIK(mesh, { effector: 'hand.l', joint: 'lowerarm.l', target });
  aimBone(mesh, { bone: 'head', target: [9, 1.3, 0] });
  expect(mesh.node('hand.l').getWorldPosition().distanceTo(target)).toBeLessThan(1e-4);
  hand.dispose();

  mesh.play('Dodge_Forward', { loop: false });
  const { z } = mesh.position;
  world.step(30);
  expect(mesh.position.z - z).toBeGreaterThan(0.1);

  const lent = model.with({ clips: [model] });
  for (const clip of ['Death_A', 'Sit_Chair_Idle', 'Dodge_Left']) {
    const [own, other] = [model, lent].map((each) => new SkeletalMesh(each).play(clip, { time: 0.3 }).pose.matrices);
    expect(widestGap(own, other)).toBeLessThan(1e-4);
  }
  expect(world.problems).toEqual([]);
});
