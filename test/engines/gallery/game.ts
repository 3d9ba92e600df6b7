import * as twinloop from 'twinloop/game';
import { CELL_PIXELS, COLUMNS, EYE, FEATURES, SUN } from './layout.js';

const { boxModel, burst, color, defineMaterial, emitter, lifetime, planeModel, size, sphere, sprites } = twinloop;
const { InstanceBatch, Panel, ParticleSystem, SceneCapture, SkeletalMesh, StaticMesh } = twinloop;
const unlit = defineMaterial({ shading: 'unlit' });
const pixels = Uint8Array.of(0, 80, 255, 255, 255, 200, 0, 255);
const bars = new twinloop.Texture({ pixels, width: 2, height: 1, magFilter: 'nearest' });
const stripes = unlit.instance({ map: bars });

/** Every feature in a square of its own. `show(false)` leaves each out, and keeps what it needs to be seen. */
export default twinloop.defineGame(async (world, { isAttached }) => {
  const character = await world.loadModel('character.glb');
  if (!isAttached) {
    Object.assign(world.camera, { fov: EYE.fov, near: EYE.near, far: EYE.far }).position.set(0, 0, EYE.distance);
    world.add(new twinloop.DirectionalLight({ position: SUN, intensity: 3, castShadow: true, shadowDistance: 20 }));
    world.environment.lighting = 'studio';
    world.environment.intensity = 0.3;
  }
  let shown;
  let cell;
  const place = (component, x = 0, y = 0, z = 0) => {
    shown.add(component);
    component.position.set(cell[0] + x, cell[1] + y, z);
    return component;
  };
  const near = (x, y) => [cell[0] + x, cell[1] + y, 0];
  const emit = (count, init, renderer) =>
    new ParticleSystem(
      [emitter({ capacity: count, spawn: [burst(count)], init: [lifetime(100), ...init], render: [renderer] })],
      { seed: 1 },
    );
  const wall = (tint) => new StaticMesh(planeModel({ size: 0.9, segments: 16 }), { color: tint, material: unlit });
  const scatter = [sphere({ radius: 0.3 }), size(0.25), color('#ff8020')];
  const makers = {
    sprites(on) {
      if (!on) return;
      place(emit(6, scatter, sprites()));
      // So many small ones are drawn as points.
      const dust = [twinloop.box({ size: [0.85, 0.85, 0] }), size(0.06), twinloop.rotation(0.5), color('#4080ff')];
      for (const texture of [undefined, bars])
        place(emit(256, dust, sprites({ blend: 'additive', texture })), 0, 0, 0.4);
    },
    'depth fade'(on) {
      // The wall is in front of the sprite's top, and far behind its bottom.
      place(wall('#000040')).rotation.x = 0.7;
      place(
        emit(1, [size(0.8), color('#ffff00')], sprites({ softness: 0.1, ...(on && { depthFade: 0.5 }) })),
        0,
        0,
        0.15,
      );
    },
    ribbons: (on) => on && place(emit(5, [...scatter, size(0.12)], twinloop.ribbons())),
    'mesh particles': (on) => on && place(emit(6, scatter, twinloop.meshes({ model: boxModel() }))),
    crowd(on) {
      const members = emit(3, [sphere({ radius: 0.5 })], twinloop.skeletalMeshes({ meshes: [character] }));
      if (on) place(members, 0, -0.3).scale.setScalar(0.4);
    },
    'skeletal mesh'(on) {
      const mesh = new SkeletalMesh(character);
      mesh.play('Wave');
      if (on) place(mesh, 0, -0.45).scale.setScalar(0.5);
    },
    'textured mesh': (on) => place(new StaticMesh(boxModel({ size: 0.6 }), { material: on ? stripes : unlit })),
    instances(on) {
      const batch = place(new InstanceBatch(boxModel({ size: 0.3 }), { capacity: 2 }));
      batch.addInstances(on ? 2 : 0);
      if (on) batch.write({ positions: [-0.2, 0.2, 0, 0.2, -0.2, 0], colors: [0, 1, 0, 1, 1, 0, 1, 1] });
    },
    paint(on) {
      const mesh = place(wall('#ffffff'));
      if (on) mesh.paintSphere({ center: near(0.1, 0), radius: 0.3, color: '#ff0000' });
    },
    lines(on) {
      if (!on) return;
      const style = { thickness: 4, lifetime: Infinity };
      world.lines.polyline([near(-0.4, -0.4), near(0, 0.4), near(0.4, -0.4)], { ...style, color: '#00ffff80' });
      world.lines.circle(near(0, 0), [0, 0, 1], 0.3, { ...style, color: '#ffff00', dash: 0.15 });
    },
    label: (on) => on && world.lines.label('H8', near(0, 0), { fontSize: 36, lifetime: Infinity }),
    panel(on) {
      const content = twinloop.text('H', { fontSize: 48, textAlign: 'center', background: '#2040ff', radius: 16 });
      if (on) place(new Panel({ drawSize: [64, 64], width: 0.9, arc: 1.5, content }));
    },
    capture(on) {
      // It looks at the textured mesh, or with its back to it.
      const capture = new SceneCapture({ size: [32, 32], projection: 'orthographic', height: 1 });
      shown.add(capture);
      capture.position.set(0.5, 0.5, 3);
      capture.rotation.y = on ? 0 : Math.PI;
      place(new Panel({ drawSize: [32, 32], width: 0.9, content: twinloop.image(capture.texture) }));
    },
    shadow(on) {
      place(new StaticMesh(planeModel({ size: 0.9 })));
      place(new StaticMesh(boxModel({ size: [0.4, 0.4, 0.05] }), { color: '#00ff00', castShadow: on }), 0.15, 0.1, 0.6);
    },
    environment(on) {
      const material = defineMaterial({ metalness: on ? 1 : 0, roughness: 0.3 });
      place(new StaticMesh(twinloop.sphereModel({ radius: 0.4 }), { material }));
    },
    'screen panel'(on) {
      const drawSize = [CELL_PIXELS - 16, CELL_PIXELS - 16];
      const content = twinloop.column({ background: '#ff00ff', radius: 12 }, []);
      if (on) shown.add(new Panel({ space: 'screen', anchor: [1, 1], offset: [-8, -8], drawSize, content }));
    },
  };
  return {
    setBackground(color) {
      world.environment.background = color;
    },
    show(on) {
      if (shown) world.remove(shown);
      world.lines.clear();
      shown = world.add(new twinloop.Group());
      for (const [index, feature] of FEATURES.entries()) {
        cell = [(index % COLUMNS) + 0.5 - COLUMNS / 2, COLUMNS / 2 - 0.5 - Math.floor(index / COLUMNS)];
        makers[feature](on);
      }
    },
  };
});
