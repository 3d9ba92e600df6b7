import { BoxGeometry, DoubleSide, Mesh, MeshStandardMaterial, PlaneGeometry, PointLight, SphereGeometry } from 'three';
import { defineRenderer } from 'twinloop/render';
import { applyMotion, blendFor } from 'twinloop/render/extend';

const SHAPES = {
  box: () => new BoxGeometry(),
  ball: () => new SphereGeometry(0.5),
  floor: () => new PlaneGeometry(40, 40).rotateX(Math.PI / 2),
};

let links = 0;
/** How often three has had to make a program for a solid's material. */
let solidLinks = 0;
/** Of the lit program that was last used: its sort, and its numbers of sun, point and spot lights. */
let litProgram;
const sources = new WeakMap();
const { linkProgram, useProgram } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.linkProgram = function (program) {
  links++;
  linkProgram.call(this, program);
  sources.set(
    program,
    this.getAttachedShaders(program)
      .map((shader) => this.getShaderSource(shader))
      .join(),
  );
};
WebGL2RenderingContext.prototype.useProgram = function (program) {
  useProgram.call(this, program);
  const source = sources.get(program);
  if (!source?.includes('tlIdleSlots')) return;
  const counts = ['sun', 'point', 'spot'].map((kind) => RegExp(`Light ${kind}Lights\\[ (\\d+)`).exec(source)[1]);
  const defined = ['TL_UNROLLED_LIGHTS', 'USE_SHADOWMAP', 'USE_FOG', 'USE_ENVMAP'].filter((name) =>
    source.includes(`#define ${name}`),
  );
  litProgram = [...counts, ...defined].join(' ');
};

/** A plain three.js mesh. It has two sides, and the floor shows its back: the hard case for a shadow's bias. */
function createSolid({ root, heap }, { shape, ...surface }) {
  const mesh = new Mesh(SHAPES[shape](), new MeshStandardMaterial({ side: DoubleSide, ...surface }));
  mesh.material.onBeforeCompile = () => solidLinks++;
  mesh.castShadow = mesh.receiveShadow = true;
  root.add(mesh);
  let latest;
  return {
    records(range) {
      latest = { ...range };
    },
    update(frame) {
      const blend = blendFor(frame, latest.tick);
      applyMotion(mesh, heap.f64, latest.pointer / 8, blend);
      return blend < 1;
    },
    dispose: () => mesh.removeFromParent(),
  };
}

function createProbe({ reply, renderer }, _description, id) {
  return {
    message: () => reply(id, { links, solidLinks, glError: renderer.getContext().getError(), ...renderer.info.memory }),
    dispose() {},
  };
}

defineRenderer({
  proxies: { solid: createSolid, probe: createProbe },
  setUp: ({ scene }) => ({
    litProgram: () => litProgram,
    addOwnLight: () => void scene.add(new PointLight('#0000ff', 30).translateY(3)),
  }),
});
