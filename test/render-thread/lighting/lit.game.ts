import * as twinloop from 'twinloop/game';
import { MOTION } from 'twinloop/game/extend';

const { boxModel, Component, defineGame, Group, SceneComponent, StaticMesh } = twinloop;

class Block extends StaticMesh {
  constructor(options) {
    super(boxModel(options));
    this.castShadow = this.receiveShadow = true;
  }
}

class Solid extends SceneComponent {
  proxy = 'solid';

  constructor(options) {
    super();
    this.describe = () => options;
  }

  onAdd(link) {
    this.channel = link.openChannel('a solid');
  }

  publish(link) {
    const pointer = this.channel.begin(MOTION.stride * 8);
    this.writeMotion(link.heap.f64, pointer / 8);
    this.channel.commit(MOTION.stride * 8);
  }
}

class Probe extends Component {
  proxy = 'probe';

  ask() {
    this.markChanged();
    return new Promise((resolve) => {
      this.onReply = resolve;
    });
  }

  publish(link) {
    if (this.onReply) link.send(0);
  }
}

/** A scene that the test builds by name, on a stage that it can carry far from the origin. Its data is calls. */
export default defineGame((world, calls = []) => {
  let probe;
  const stage = world.add(new Group().add(world.camera));
  const named = { stage, camera: world.camera };
  const api = {
    add(name, type, options, position) {
      named[name] = new { ...twinloop, Solid, Block }[type](options);
      if (position) named[name].position.fromArray(position);
      stage.add(named[name]);
    },
    remove: (name) => world.remove(named[name]),
    set: (name, properties) => void Object.assign(named[name], properties),
    move: (name, position) => void named[name].position.fromArray(position),
    lookAt: (name, point) =>
      void named[name].lookAt(stage.position.clone().add({ x: point[0], y: point[1], z: point[2] })),
    pixelOf: ([x, y, z]) => world.camera.project(stage.position.clone().add({ x, y, z })).toArray(),
    surround: (properties) => void Object.assign(world.environment, properties),
    async surroundWith(bytes, ...roles) {
      const texture = await world.loadTexture(bytes);
      for (const role of roles) world.environment[role] = texture;
    },
    removeEnvironment: () => world.remove(world.environment),
    precache: () => world.shaders.precache(),
    probe() {
      probe ??= world.add(new Probe());
      return probe.ask();
    },
  };
  for (const [name, ...args] of calls) api[name](...args);
  return api;
});
