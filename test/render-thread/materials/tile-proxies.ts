import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  InstancedMesh,
  Matrix4,
  Mesh,
  PlaneGeometry,
  PointLight,
  Vector3,
} from 'three';
import { bindMaterial } from 'twinloop/render/extend';

const FACTORIES = {
  plain: { name: 'mesh', vertex: 'void fetchVertex(inout Vertex vertex) {}' },
  // Has no attributes at all, and takes its place and its particle's data from uniforms.
  fetched: {
    name: 'sprite',
    normals: true,
    shouldCache: (_material, pass) => pass === 'color',
    vertex: `
      uniform vec3 center; uniform float side, seed; uniform highp usampler2D unused;
      void fetchVertex(inout Vertex vertex) {
        vertex.uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
        vertex.position = center + vec3(vertex.uv - 0.5, 0.0) * side;
        vertex.particleColor = vec4(1.0, 1.0, 1.0, 1.0);
        vertex.dynamic = vec4(0.0, 1.0, 0.0, 0.0);
        vertex.random = seed;
      }`,
  },
  // Keeps the left half, and draws it in the top left quarter of the screen, wherever the camera is.
  clipped: {
    name: 'line',
    projects: true,
    vertex: `
      varying float vAcross;
      void fetchVertex(inout Vertex vertex) { vAcross = vertex.uv.x; }
      vec4 projectVertex(vec4 viewPosition) { return vec4(uv.x - 1.0, uv.y, 0.0, 1.0); }`,
    fragment: 'varying float vAcross; void coverFragment(inout vec4 color) { if (vAcross > 0.5) discard; }',
  },
  crowded: {
    name: 'crowded',
    vertex: 'varying vec4 vMany[16]; void fetchVertex(inout Vertex vertex) {}',
    fragment: 'varying vec4 vMany[16]; void coverFragment(inout vec4 color) { color = vMany[15]; }',
  },
  broken: { name: 'broken', vertex: 'void fetchVertex(inout Vertex vertex) {\n  nonsense;\n}' },
};

let links = 0;
const { linkProgram } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.linkProgram = function (program) {
  links++;
  linkProgram.call(this, program);
};

function createObject({ factory, at, size, color, flat, instanced }) {
  if (factory === 'fetched') {
    const mesh = new Mesh(new BufferGeometry().setIndex([0, 1, 2, 2, 1, 3]));
    mesh.frustumCulled = false;
    return mesh;
  }
  const geometry = new PlaneGeometry(size, size);
  if (color) geometry.setAttribute('color', new BufferAttribute(new Float32Array(Array(4).fill(color).flat()), 3));
  if (flat) geometry.deleteAttribute('normal');
  const mesh = instanced ? new InstancedMesh(geometry, undefined, 1) : new Mesh(geometry);
  if (instanced) mesh.setMatrixAt(0, new Matrix4().makeScale(2, 2, 2).setPosition(...at));
  else mesh.position.set(...at);
  if (instanced) geometry.scale(0.5, 0.5, 0.5);
  return mesh;
}

function createTile(context, options) {
  const { material, factory, at, size, castShadow, seed = 0 } = options;
  const mesh = createObject(options);
  mesh.receiveShadow = true;
  const uniforms = { center: { value: new Vector3(...at) }, side: { value: size }, seed: { value: seed } };
  const binding = bindMaterial(context, mesh, { material, factory: FACTORIES[factory], uniforms, castShadow });
  context.root.add(mesh);
  return {
    message: (id) => binding.setMaterial(id),
    dispose() {
      binding.dispose();
      mesh.removeFromParent();
      mesh.geometry.dispose();
    },
  };
}

/** Counts links, and watches what each frame draws and links. */
function createProbe(context, _description, id) {
  let frames = [];
  let linksBefore = links;
  let time;
  const answers = {
    links: () => links,
    addLight: () => void context.root.add(new PointLight()),
    // As in a hidden tab.
    stopFrames: () => void Object.assign(globalThis, { requestAnimationFrame: () => 0 }),
    loseContext: () => context.renderer.forceContextLoss(),
    setTime({ value }) {
      time = value;
    },
    programs: () => globalThis.programs,
    faults: () => globalThis.faults,
    frames() {
      const answer = frames;
      frames = [];
      return answer;
    },
    fill({ texture, pixel }) {
      const filled = new DataTexture(new Uint8Array(pixel), 1, 1);
      filled.needsUpdate = true;
      context.find(texture).set(filled);
    },
  };
  return {
    message(question) {
      const answer = answers[question.ask](question) ?? null;
      if (question.ask !== 'loseContext') context.reply(id, answer);
    },
    update(frame) {
      frame.time = time ?? frame.time;
      return time !== undefined;
    },
    prepare() {
      const drawn = context.root.children.filter((child) => child.isMesh && child.material.visible);
      frames.push({ links: links - linksBefore, drawn: drawn.map(({ material }) => material.uuid) });
      linksBefore = links;
    },
    dispose() {},
  };
}

export const TILE_PROXIES = { tile: createTile, probe: createProbe };
