/**
 * Gathers the faults of every WebGL2 context of a page and its workers in the page's `glFaults`: GL errors, and what is
 * slow or rude on other GPUs. It is run as text in each of them, so it may use nothing from outside itself.
 */
export function watchGl() {
  const prototype = globalThis.WebGL2RenderingContext?.prototype;
  if (globalThis.glFaults || !prototype) return;
  globalThis.glFaults = [];
  const channel = new BroadcastChannel('gl-faults');
  if (globalThis.document) channel.onmessage = ({ data }) => glFaults.push(data);
  const report = (fault) => {
    glFaults.push(fault);
    channel.postMessage(fault);
  };
  const { getError } = prototype;
  const unchecked = new Set();
  const check = () => {
    for (const gl of unchecked) {
      const error = getError.call(gl);
      if (error && !gl.isContextLost()) report(`GL error 0x${error.toString(16)} in ${location.pathname}`);
    }
    unchecked.clear();
  };
  const before = (name, action) => {
    const original = prototype[name];
    prototype[name] = function (...args) {
      action(this, ...args);
      return original.apply(this, args);
    };
  };
  // An error stays set until it is read, so once after each frame is enough.
  for (const name of ['clear', 'drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced']) {
    before(name, (gl) => {
      if (unchecked.size === 0) queueMicrotask(check);
      unchecked.add(gl);
    });
  }
  // With a flat varying, ANGLE rewrites the indices of each draw on Metal, and adds a geometry shader on Direct3D.
  before('shaderSource', (_gl, _shader, source) => {
    const [declaration] = source.match(/\bflat\s+(varying|in|out)\b.*/) ?? [];
    if (declaration) report(`A shader has "${declaration}"`);
  });
  before('getExtension', (_gl, name) => name === 'WEBGL_provoking_vertex' && report(`${name} was asked for`));
}

export const WATCH_GL = `(${watchGl})();`;

/** Watches the workers that Vite's dev server starts. */
export function watchGlInWorkers() {
  return {
    name: 'watch-gl',
    transform: (code, id) => (id.includes('?worker_file') ? { code: `${code}\n;${WATCH_GL}`, map: null } : undefined),
  };
}
