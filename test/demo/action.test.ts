import { join } from 'node:path';
import { Quaternion, Vector3 } from 'three';
import { createWorld, widgetInput } from 'twinloop/game';
import { describe, expect, inject, test } from 'vitest';
import { createCastle } from '../../demo/action/castle.js';
import game from '../../demo/action/game.js';
import { ROBOT } from '../../demo/action/rig.js';
import { Siege } from '../../demo/action/siege.js';
import { createFighter } from '../../demo/character/fighter.js';

const models = inject('models');
const castle = await createCastle();

const BARBARIAN = {
  waist: 'spine',
  head: 'head',
  helmet: 'Barbarian_Hat',
  unused: ['1H_Axe_Offhand', 'Mug'],
  weapons: {
    light: { node: '1H_Axe', label: 'Axe', length: 0.7, clip: '1H_Melee_Attack_Slice_Horizontal', lands: 0.3 },
    heavy: { node: '2H_Axe', label: 'Great axe', length: 1, clip: '2H_Melee_Attack_Chop', lands: 0.85 },
  },
  clips: { idle: 'Idle', walk: 'Walking_A', run: 'Running_A', flinch: 'Hit_A', fall: 'Death_A' },
  groundSpeed: { walk: 1, run: 3 },
  footfalls: [0.1, 0.5],
};

const CHARACTERS = [
  { name: 'the robot', source: await createFighter(), rig: ROBOT, leg: 'ThighL', arm: 'ArmR' },
  {
    name: 'Barbarian.glb',
    source: models && join(models, 'Barbarian.glb'),
    rig: BARBARIAN,
    leg: 'upperleg.l',
    arm: 'upperarm.r',
  },
];

for (const { name, source, rig, leg, arm } of CHARACTERS) {
  /** A game that is played through input events alone, as a page would send them. */
  async function start() {
    const world = createWorld();
    world.resize(800, 600);
    const siege = new Siege(world, await world.loadModel(castle), await world.loadModel(source), rig);
    await world.fence();
    world.step();
    const key = (code, down) => world.sendInput({ type: 'key', code, down });
    const mouse = (fields) =>
      world.sendInput({ type: 'pointer', id: 1, kind: 'mouse', x: 400, y: 300, buttons: 0, ...fields });
    const lock = (locked) => world.sendInput({ type: 'pointerLock', locked });
    const tap = (code) => [true, false].map((down) => key(code, down));
    const click = (at = {}) => [0, 1, 0].map((buttons) => mouse({ ...at, buttons }));
    const stepUntil = (done, most = 3000) => {
      for (let left = most; left > 0 && !done(); left--) world.step();
      expect(done()).toBe(true);
    };
    const { hero, guards } = siege;
    const enterYard = () => {
      lock(true);
      tap('KeyE');
      key('KeyW', true);
      stepUntil(() => hero.mesh.position.z < -4);
      key('KeyW', false);
    };
    const choose = (control) => click(widgetInput(world).locate(siege.menu.controls[control]));
    return { world, siege, hero, guards, key, mouse, lock, tap, click, stepUntil, enterYard, choose };
  }

  /** The nodes that a sheet of rays meets, from in front of a point. */
  function nodesRound(world, { x, y, z }) {
    const nodes = new Set();
    for (let ray = 0; ray < 400; ray++) {
      const origin = [x + (ray % 20) * 0.04 - 0.4, y + Math.floor(ray / 20) * 0.04 - 0.4, z + 2];
      nodes.add(world.raycast({ origin, direction: [0, 0, -1] }, { far: 3 })?.node);
    }
    return [...nodes];
  }

  describe.skipIf(!source)(`the action scene with ${name}`, () => {
    test('the legs run on while the upper body attacks', async () => {
      const [runner, attacker] = [await start(), await start()];
      for (const { world, key, lock } of [runner, attacker]) {
        lock(true);
        key('KeyW', true);
        world.step(30);
      }
      attacker.click();
      const gap = (bone) => runner.hero.mesh.node(bone).quaternion.angleTo(attacker.hero.mesh.node(bone).quaternion);
      const before = new Quaternion().copy(attacker.hero.mesh.node(leg).quaternion);
      const most = { leg: 0, arm: 0, stride: 0 };
      for (let tick = 0; tick < 25; tick++) {
        for (const { world } of [runner, attacker]) world.step();
        most.leg = Math.max(most.leg, gap(leg));
        most.arm = Math.max(most.arm, gap(arm));
        most.stride = Math.max(most.stride, before.angleTo(attacker.hero.mesh.node(leg).quaternion));
      }
      expect(attacker.hero.mesh.clip).toBe(rig.clips.run);
      expect(most.leg).toBeLessThan(0.002);
      expect(most.arm).toBeGreaterThan(0.5);
      expect(most.stride).toBeGreaterThan(0.5);
    });

    test('Q swaps the weapon in the hand', async () => {
      const { world, hero, tap } = await start();
      const { light, heavy } = rig.weapons;
      const inHand = () =>
        nodesRound(world, hero.mesh.node(light.node).getWorldPosition()).filter((node) =>
          [light.node, heavy.node, ...rig.unused].includes(node),
        );
      expect(inHand()).toEqual([light.node]);
      tap('KeyQ');
      world.step();
      expect(inHand()).toEqual([heavy.node]);
    });

    test('the head looks at the pointer, free or locked', async () => {
      const { world, hero, mouse, key, lock } = await start();
      const head = hero.mesh.node(rig.head);
      const miss = (x, y, depth) => {
        const target = world.camera.rayThrough(x, y).at(depth, new Vector3());
        return head.getWorldDirection().angleTo(target.sub(head.getWorldPosition()));
      };
      for (const x of [150, 650]) {
        mouse({ x, y: 350 });
        world.step(40);
        expect(miss(x, 350, 3)).toBeLessThan(0.05);
        expect(Math.abs(head.getWorldDirection().x)).toBeGreaterThan(0.3);
      }
      lock(true);
      key('KeyW', true);
      world.step(30);
      key('KeyW', false);
      mouse({ dx: 240, dy: 0 });
      world.step(60);
      expect(miss(400, 300, 20)).toBeLessThan(0.05);
      expect(head.getWorldDirection().x).toBeGreaterThan(0.4);
    });

    test('the gate stops the hero until E opens it', async () => {
      const { world, hero, key, tap } = await start();
      key('KeyW', true);
      world.step(150);
      expect(hero.mesh.position.z).toBeGreaterThan(0);
      expect(hero.mesh.position.z).toBeLessThan(0.5);
      tap('KeyE');
      world.step(120);
      expect(hero.mesh.position.z).toBeLessThan(-3);
    });

    test('guards wear their health, fall, and take their bars with them', async () => {
      const { world, siege, hero, guards, mouse, tap, stepUntil, enterYard } = await start();
      const bars = [...guards.bars];
      expect(bars).toHaveLength(8);
      enterYard();
      tap('KeyQ');
      stepUntil(() => hero.health < 100);
      for (const [id, { panel }] of bars) {
        expect(panel.getWorldPosition().setY(0).distanceTo(guards.positionOf(id))).toBeLessThan(1e-3);
      }

      mouse({ buttons: 1 });
      stepUntil(() => bars.some(([, { bar }]) => bar.value < 1));
      world.step();
      expect(hero.mesh.timeScale).toBe(0);
      for (const [id, { bar }] of bars) {
        const helmetOff = guards.crowd.member(guards.crowd.slotOf(id)).meshIndex === 1;
        expect(bar.value).toBeCloseTo(helmetOff ? 0.4 : 1);
      }
      // Turns the view to a guard that stands, as a player would.
      stepUntil(() => {
        const [id] = guards.bars.keys();
        if (id === undefined) return true;
        const to = guards.positionOf(id).sub(hero.mesh.position);
        const ahead = world.camera.getWorldDirection();
        mouse({
          buttons: 1,
          dx: 100 * Math.atan2(ahead.x * to.z - ahead.z * to.x, ahead.x * to.x + ahead.z * to.z),
          dy: 0,
        });
        return false;
      });
      expect(hero.alive).toBe(true);
      stepUntil(() => guards.crowd.count === 0, 120);
      expect(bars.filter(([, { panel }]) => panel.world)).toEqual([]);
      stepUntil(() => guards.crowd.count === 16, 200);
      expect([siege.wave, hero.health]).toEqual([2, 100]);
      expect(world.problems).toEqual([]);
    });

    test('the menu opens under pointer lock, and its click does not attack', async () => {
      const { world, siege, hero, lock, tap, choose } = await start();
      const state = () => [world.paused, siege.menu.panel.visible, hero.attacking];
      lock(true);
      world.step();
      tap('KeyP');
      world.step();
      expect(state()).toEqual([true, true, false]);
      lock(false);
      tap('KeyQ');
      choose('resume');
      lock(true);
      world.step(5);
      expect([...state(), hero.weapon]).toEqual([false, false, false, 'light']);

      // As Escape does.
      lock(false);
      world.step();
      expect(state()).toEqual([true, true, false]);
      tap('KeyP');
      world.step(5);
      expect(state()).toEqual([false, false, false]);
    });

    test('a hero who only stands is defeated, and can start again', async () => {
      const { world, siege, hero, guards, lock, tap, stepUntil, enterYard, choose } = await start();
      enterYard();
      const bars = [...guards.bars.values()];
      stepUntil(() => world.paused);
      expect([hero.health, hero.mesh.clip]).toEqual([0, rig.clips.fall]);
      lock(false);
      tap('KeyP');
      expect(world.paused).toBe(true);
      choose('restart');
      world.step(90);
      expect([world.paused, hero.health, hero.mesh.clip, guards.crowd.count]).toEqual([false, 100, rig.clips.idle, 8]);
      expect(siege.level.mesh.node('GateLeft').rotation.y).toBeCloseTo(0);
      expect(bars.filter(({ panel }) => panel.world)).toEqual([]);
      expect([...guards.bars.values()].filter(({ panel }) => panel.shown && panel.world)).toHaveLength(8);
      expect(world.problems).toEqual([]);
    });
  });
}

test('the action scene is played, paused and restarted by a gamepad', async () => {
  const world = createWorld();
  world.resize(800, 600);
  const api = await game.setUp(world);
  await world.fence();
  const [SOUTH, START, DOWN] = [0, 9, 13];
  const pad = (button, axes = [0, 0, 0, 0]) => {
    const buttons = Array.from({ length: 17 }, (_, index) => Number(index === button));
    world.sendInput({ type: 'gamepad', index: 0, id: 'pad', axes, buttons });
  };
  pad(SOUTH, [0, -1, 0, 0]);
  world.step(150);
  expect(api.state().position[2]).toBeLessThan(-2);
  pad(START);
  world.step();
  expect(world.paused).toBe(true);
  for (const button of [DOWN, -1, DOWN, -1, SOUTH, -1]) pad(button);
  expect(api.state()).toMatchObject({ paused: false, position: [0, 0, 7] });
});
