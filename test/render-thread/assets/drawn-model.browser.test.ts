import fc from 'fast-check';
import { BufferAttribute, Mesh, MeshBasicMaterial, OrthographicCamera, WebGLRenderer } from 'three';
import { createWorld, planeModel } from 'twinloop/game';
import { expect, onTestFinished, test } from 'vitest';
import { DrawnModel } from '../../../src/render-thread/assets/drawn-model.js';
import { Prop } from '../../game-thread/assets/prop.js';

test('geometries share buffers, and in any order of drawing and disposal none is lost or leaked (seed 6)', () => {
  const renderer = new WebGLRenderer({ canvas: new OffscreenCanvas(2, 2) });
  onTestFinished(() => renderer.dispose());
  const gl = renderer.getContext();
  const buffers = new Set();
  const { createBuffer, deleteBuffer } = gl;
  gl.createBuffer = () => {
    const buffer = createBuffer.call(gl);
    buffers.add(buffer);
    return buffer;
  };
  gl.deleteBuffer = (buffer) => {
    expect(buffers.delete(buffer)).toBe(true);
    deleteBuffer.call(gl, buffer);
  };

  const prop = createWorld().add(new Prop(planeModel({ size: 4 })));
  const material = new MeshBasicMaterial({ color: '#00ff00' });
  const camera = new OrthographicCamera(-1, 1, 1, -1, -1, 1);
  const pixel = new Uint8Array(4);
  const steps = fc.array(fc.tuple(fc.constantFrom('draw', 'draw', 'dispose', 'replaceUv'), fc.nat(2)), {
    minLength: 8,
    maxLength: 20,
  });

  const property = fc.property(steps, (list) => {
    const proxy = new DrawnModel({ heap: prop.link.heap, renderer }, prop.asset.describe());
    const geometries = [proxy.createGeometry(0), proxy.createGeometry(0), proxy.createInstancedGeometry(0)];
    geometries[2].instanceCount = 1;
    for (const geometry of geometries) geometry.setAttribute('own', new BufferAttribute(new Float32Array(4), 1));
    const replaced = new Set();
    const drawn = new Set();
    for (const [step, which] of list) {
      const geometry = geometries[which];
      if (step === 'replaceUv' && !replaced.has(geometry)) {
        replaced.add(geometry.setAttribute('uv', new BufferAttribute(new Float32Array(8), 2)));
      } else if (step === 'dispose') {
        geometry.dispose();
        drawn.delete(geometry);
      } else {
        renderer.render(new Mesh(geometry, material), camera);
        drawn.add(geometry);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
        expect([...pixel, gl.getError()]).toEqual([0, 255, 0, 255, 0]);
      }
      // The index, position, normal and uv once, and what each drawn geometry added.
      expect(buffers.size).toBeLessThanOrEqual(drawn.size && 4 + drawn.size + replaced.size);
    }
    proxy.dispose();
    expect([buffers.size, renderer.info.memory.geometries]).toEqual([0, 0]);
  });
  fc.assert(property, { seed: 6, numRuns: 30 });
});
