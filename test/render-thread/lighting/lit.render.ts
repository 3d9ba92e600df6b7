import { BoxGeometry, DoubleSide, Mesh, MeshStandardMaterial, PlaneGeometry, SphereGeometry } from 'three';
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
const { linkProgram } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.linkProgram = function (program) {
  links++;
  linkProgram.call(this, program);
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

defineRenderer({ proxies: { solid: createSolid, probe: createProbe } });
