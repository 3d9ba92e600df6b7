import { Vector3 } from 'three';
import { AmbientLight, DirectionalLight, Group, PointLight, SpotLight } from 'twinloop/game';
import { expect, test } from 'vitest';
import { Engine } from '../../../src/game-thread/core/engine.js';
import { GameWorld } from '../../../src/game-thread/game-world.js';
import { checkRenderSettings, RENDER_DEFAULTS } from '../../../src/shared/render-settings.js';
import { WORLD_DEFAULTS } from '../../../src/shared/settings.js';

const settingsFor = (options) => checkRenderSettings({ ...RENDER_DEFAULTS, ...options });
const worldWith = (options) =>
  new GameWorld(new Engine({ settings: WORLD_DEFAULTS, renderSettings: settingsFor(options), notify() {} }));

test('starts out aimed from its position at its target', () => {
  const aim = (light) => new Vector3(0, 0, -1).applyQuaternion(light.quaternion);
  expect(aim(new SpotLight()).y).toBeCloseTo(-1);
  expect(aim(new DirectionalLight({ position: [5, 1, 0], target: [0, 1, 0] })).x).toBeCloseTo(-1);
});

test('holds its slots only while it is in the world, and takes none when refused', () => {
  const world = worldWith({ lights: { spot: 2 }, shadows: { spot: 1 } });
  const [first, second] = [new SpotLight({ castShadow: true }), new SpotLight({ castShadow: true })];
  world.add(first);
  expect(() => world.add(second)).toThrow(/LIMIT_REACHED.*shadows.spot is 1.*{ shadows: { spot: 2 } }/);
  first.castShadow = false;
  world.add(second);
  expect(() => Object.assign(first, { castShadow: true })).toThrow(/LIMIT_REACHED/);
  expect(first.castShadow).toBe(false);
  expect(() => world.add(new SpotLight())).toThrow(/lights.spot is 2/);
  world.remove(second);
  first.castShadow = true;
  expect(world.add(new SpotLight()).world).toBe(world);
});

test('gives back the slots of a group that does not fit', () => {
  const world = worldWith({ lights: { point: 1 } });
  expect(() => world.add(new Group().add(new PointLight(), new PointLight()))).toThrow(/lights.point is 1/);
  expect(world.add(new PointLight()).world).toBe(world);
});

test('takes any number of ambient lights', () => {
  const world = worldWith({ lights: { directional: 0, point: 0, spot: 0 } });
  for (let count = 0; count < 50; count++) expect(world.add(new AmbientLight()).world).toBe(world);
});

test.each([
  [() => new PointLight({ colour: 'red' }), /no option "colour"/],
  [() => new PointLight('#ffffff', 2), /options of PointLight must be an object/],
  [() => new AmbientLight({ color: 'reddish' }), /color must be a colour/],
  [() => new DirectionalLight({ intensity: -1 }), /intensity must be/],
  [() => new SpotLight({ angle: 45 }), /angle must be/],
  [() => settingsFor({ lights: { points: 1 } }), /no option "points"/],
  [() => settingsFor({ lights: { point: 1000 } }), /lights.point must be/],
  [() => settingsFor({ shadows: { spot: 3 } }), /shadows.spot, which lights.spot bounds/],
  [() => settingsFor({ shadows: { directional: 2, point: 4, spot: 2 } }), /at most 6/],
  [() => settingsFor({ toneMapping: 'filmic' }), /toneMapping must be one of/],
])('refuses bad input by name: %$', (attempt, message) => {
  expect(attempt).toThrow(message);
});
