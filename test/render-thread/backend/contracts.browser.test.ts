// What the backend assumes of three's renderer and three does not promise. After an upgrade, mend these first.
import * as THREE from 'three';
import { afterEach, expect, test, vi } from 'vitest';
import { drawUncounted, reverseDepth, treatAsCanvas } from '../../../src/render-thread/backend/renderer-access.js';
import { createEmptyEnvironment, readScene } from '../../../src/render-thread/backend/shaders/scene-state.js';
import { sendShadowsWithLights } from '../../../src/render-thread/backend/shaders/shadow-uniforms.js';
import { SharedMaterial } from '../../../src/render-thread/backend/shaders/shared-material.js';
import { createShadowMap } from '../../../src/render-thread/backend/shadow-map.js';
import { shareGeometry, withVertexColors } from '../../../src/render-thread/backend/stand-ins.js';
import { refreshWorldMatrix } from '../../../src/render-thread/backend/world-matrix.js';
import { PLAIN_MAP } from '../../../src/shared/materials/shader-map.js';

const { Mesh, MeshBasicMaterial, PlaneGeometry, Scene, WebGLRenderTarget } = THREE;
const renderer = new THREE.WebGLRenderer({ canvas: new OffscreenCanvas(4, 4) });
const gl = renderer.getContext();
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -5, 5);
const propertiesOf = (object) => renderer.properties.get(object);
const quad = (material = new MeshBasicMaterial()) => new Mesh(new PlaneGeometry(2, 2), material);
const draw = (...objects) => renderer.render(new Scene().add(...objects), camera);

function readPixel() {
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel.subarray(0, 3)];
}

/** A material whose colour is the uniform `paint`. */
function createShared(template, { shading = 'unlit', pass = 'color', normals = false } = {}) {
  const vertex = 'uniform vec3 paint; void fetchVertex(inout Vertex vertex) { vertex.particleColor.rgb = paint; }';
  const factory = { name: 'test', vertex, fragment: '', normals, projects: false };
  const inputs = { map: { ...PLAIN_MAP, shading }, factory, pass, flags: ['position'] };
  const paint = { value: [0, 0, 0] };
  const shared = new SharedMaterial(renderer, template, `${shading} ${pass} ${normals}`, inputs, { paint }, () => {});
  return { shared, paint };
}

afterEach(() => {
  vi.restoreAllMocks();
  renderer.setRenderTarget(null);
  renderer.toneMapping = THREE.NoToneMapping;
});

test("sends a material's uniforms again when its id changes, and only then", () => {
  const { shared, paint } = createShared(new MeshBasicMaterial());
  const [first, second] = [quad(shared.material), quad(shared.material)];
  first.onBeforeRender = () => Object.assign(paint, { value: [1, 0, 0] });
  const colors = [false, true].map((resend) => {
    second.onBeforeRender = () => {
      paint.value = [0, 1, 0];
      if (resend) shared.resendUniforms();
    };
    draw(first, second);
    return readPixel().join();
  });
  expect(colors).toEqual(['255,0,0', '0,255,0']);
});

test('sends the matrices of shadows for each material, unless they follow the lights, and then once a frame', () => {
  const light = Object.assign(new THREE.DirectionalLight(), { castShadow: true });
  light.shadow.mapSize.set(4, 4);
  renderer.shadowMap.enabled = true;
  const send = vi.spyOn(gl, 'uniformMatrix4fv');
  const counts = [false, true].map((follows) => {
    const onBeforeCompile = ({ uniforms }) => follows && sendShadowsWithLights(uniforms);
    const quads = [1, 2, 3].map(() => quad(Object.assign(new THREE.MeshLambertMaterial(), { onBeforeCompile })));
    return [1, 2].map((frame) => {
      light.position.x = frame;
      send.mockClear();
      draw(light, ...quads);
      const isShadow = (values) => light.shadow.matrix.elements.every((value, at) => Math.fround(value) === values[at]);
      return send.mock.calls.filter(([, , values]) => isShadow(values)).length;
    })[1];
  });
  renderer.shadowMap.enabled = false;
  expect(counts).toEqual([3, 1]);
});

test('draws a shadow into the map that a light already has, and leaves its colour detached', () => {
  const light = Object.assign(new THREE.SpotLight(), { castShadow: true });
  const map = createShadowMap(renderer, 'spot', 4, 4);
  light.shadow.map = map;
  light.shadow.mapSize.setScalar(4);
  renderer.shadowMap.enabled = true;
  draw(light, Object.assign(quad(), { castShadow: true }));
  renderer.shadowMap.enabled = false;
  renderer.setRenderTarget(map);
  const color = gl.getFramebufferAttachmentParameter(
    gl.FRAMEBUFFER,
    gl.COLOR_ATTACHMENT0,
    gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE,
  );
  expect([light.shadow.map === map, color, gl.getError()]).toEqual([true, gl.NONE, gl.NO_ERROR]);
});

test("keeps a material's program in its properties, and takes its normals from onBeforeCompile", () => {
  for (const normals of [false, true]) {
    const { shared } = createShared(new THREE.MeshStandardMaterial(), { shading: 'standard', normals });
    const mesh = quad(shared.material);
    mesh.geometry.deleteAttribute('normal');
    renderer.compile(new Scene().add(mesh), camera);
    const { program, vertexShader, fragmentShader, isReady } = shared.program;
    expect([gl.isProgram(program), gl.isShader(vertexShader), typeof isReady]).toEqual([true, true, 'function']);
    expect(gl.getShaderSource(fragmentShader).includes('#define FLAT_SHADED')).toBe(!normals);
  }
});

test('reads the light of a distance pass from the properties of its material', () => {
  const { shared } = createShared(new THREE.MeshDistanceMaterial(), { pass: 'distance' });
  const light = new THREE.PointLight();
  light.shadow.camera.far = 77;
  shared.setLight(light);
  draw(quad(shared.material));
  expect(propertiesOf(shared.material).uniforms.farDistance.value).toBe(77);
});

test("draws a target that is treated as the canvas with the canvas's program", () => {
  renderer.toneMapping = THREE.ReinhardToneMapping;
  const mesh = quad();
  const target = () => new WebGLRenderTarget(4, 4, { colorSpace: THREE.SRGBColorSpace });
  const [canvas, canvasLike, plain] = [null, treatAsCanvas(target()), target()].map((each) => {
    renderer.setRenderTarget(each);
    draw(mesh);
    return propertiesOf(mesh.material).currentProgram;
  });
  expect([canvasLike === canvas, plain === canvas]).toEqual([true, false]);
});

test('gives an empty environment the program and the scene state of a prefiltered one', () => {
  const generator = new THREE.PMREMGenerator(renderer);
  const real = generator.fromScene(new Scene()).texture;
  const [first, second] = [real, createEmptyEnvironment(256)].map((environment) => {
    const mesh = quad(new THREE.MeshStandardMaterial());
    const scene = Object.assign(new Scene().add(mesh), { environment });
    renderer.compile(scene, camera);
    return [propertiesOf(mesh.material).currentProgram.id, readScene({ renderer, root: mesh, camera }, false)];
  });
  expect(second).toEqual(first);
  expect(first[1].environment).toBe(256);
});

test('reverses the projection of a camera by its private flag', () => {
  const reversed = new THREE.PerspectiveCamera(50, 1, 1, 10);
  reverseDepth(reversed);
  expect(reversed.reversedDepth).toBe(true);
  expect(new THREE.Vector3(0, 0, -10).applyMatrix4(reversed.projectionMatrix).z).toBeCloseTo(0);
});

test("keeps a target's texture and framebuffers in its properties, one for each mipmap", () => {
  const [plain, mipped] = [new WebGLRenderTarget(4, 4), new WebGLRenderTarget(4, 4, { depthBuffer: false })];
  mipped.texture.mipmaps = Array(3).fill({});
  for (const target of [plain, mipped]) renderer.initRenderTarget(target);
  const framebuffers = [propertiesOf(plain).__webglFramebuffer, ...propertiesOf(mipped).__webglFramebuffer];
  expect(framebuffers.map((each) => gl.isFramebuffer(each))).toEqual([true, true, true, true]);
  expect(gl.isTexture(propertiesOf(plain.texture).__webglTexture)).toBe(true);
});

test('lets internalFormat override the format of an sRGB target', () => {
  const target = new WebGLRenderTarget(4, 4, { colorSpace: THREE.SRGBColorSpace });
  target.texture.internalFormat = 'RGBA8';
  renderer.setRenderTarget(target);
  const encoding = gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING;
  expect(gl.getFramebufferAttachmentParameter(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, encoding)).toBe(gl.LINEAR);
});

test('has a state whose setters reach WebGL', () => {
  const { state } = renderer;
  const texture = gl.createTexture();
  state.bindTexture(gl.TEXTURE_2D, texture, gl.TEXTURE3);
  state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
  state.setMaterial(new MeshBasicMaterial({ transparent: true, depthTest: false }), false, 0);
  state.useProgram(null);
  const expected = {
    ACTIVE_TEXTURE: gl.TEXTURE3,
    TEXTURE_BINDING_2D: texture,
    UNPACK_FLIP_Y_WEBGL: true,
    BLEND: true,
    DEPTH_TEST: false,
    CURRENT_PROGRAM: null,
  };
  for (const [name, value] of Object.entries(expected)) expect(gl.getParameter(gl[name]), name).toBe(value);
  state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
});

test("binds an external texture's source anew for each draw", () => {
  const map = new THREE.ExternalTexture();
  const mesh = quad(new MeshBasicMaterial({ map }));
  for (const color of [
    [255, 0, 0],
    [0, 0, 255],
  ]) {
    const source = Object.assign(new THREE.DataTexture(Uint8Array.of(...color, 255), 1, 1), { needsUpdate: true });
    renderer.initTexture(source);
    map.sourceTexture = propertiesOf(source).__webglTexture;
    draw(mesh);
    expect(readPixel()).toEqual(color);
  }
});

test('tells a LOD of the camera before it goes through its children', () => {
  const content = quad();
  const lod = new THREE.LOD().add(content);
  lod.update = vi.fn(() => Object.assign(content, { visible: false }));
  draw(lod);
  expect([lod.update.mock.calls, renderer.info.render.calls]).toEqual([[[camera]], 0]);
});

test('culls by intersectsFrustum, sorts by boundingSphere, and reads the draw range after onBeforeRender', () => {
  const drawn = [];
  const meshes = [1, -1, 0].map((z, index) => {
    const mesh = quad(new MeshBasicMaterial({ transparent: true }));
    mesh.intersectsFrustum = () => z !== 0;
    (index === 0 ? mesh : mesh.geometry).boundingSphere = new THREE.Sphere(new THREE.Vector3(0, 0, z), 1);
    mesh.onBeforeRender = () => {
      drawn.push(z);
      mesh.geometry.setDrawRange(0, 3);
    };
    return mesh;
  });
  draw(...meshes);
  expect([drawn, renderer.info.render.triangles]).toEqual([[-1, 1], 2]);
});

test('lists the items of the render that is under way, and can draw one again', () => {
  const [opaque, blended] = [quad(), quad(new MeshBasicMaterial({ transparent: true }))];
  const { frame } = renderer.info.render;
  blended.onBeforeRender = (_renderer, scene) => {
    const lists = renderer.renderLists.get(scene, 0);
    expect([lists.opaque, lists.transmissive, lists.transparent].map(({ length }) => length)).toEqual([1, 0, 1]);
    const [{ geometry, material, object, group }] = lists.opaque;
    renderer.renderBufferDirect(camera, scene, geometry, material, object, group);
  };
  draw(opaque, blended);
  expect(renderer.info.render).toMatchObject({ calls: 3, frame: frame + 1 });
});

test('counts what it is told of, and lets its counts be put back', () => {
  draw(quad());
  renderer.info.update(3, gl.TRIANGLES, 1);
  drawUncounted(renderer, () => draw(quad()));
  expect(renderer.info.render).toMatchObject({ calls: 2, triangles: 3 });
});

test('draws shadows through shadowMap.render, with the lights that cast and the camera', () => {
  const light = Object.assign(new THREE.SpotLight(), { castShadow: true });
  const render = vi.spyOn(renderer.shadowMap, 'render').mockImplementation((lights) => [...lights]);
  draw(light, new THREE.PointLight());
  expect(render.mock.results[0].value).toEqual([light]);
  expect(render.mock.calls[0][2]).toBe(camera);
});

test('takes stand-ins for new geometries and materials, whose disposal leaves the originals alone', () => {
  const original = quad();
  const onDispose = vi.fn();
  for (const part of [original.geometry, original.material]) part.addEventListener('dispose', onDispose);
  const geometry = shareGeometry(original.geometry, new THREE.BufferGeometry());
  const green = new THREE.Float32BufferAttribute(Array(4).fill([0, 1, 0]).flat(), 3);
  geometry.attributes = { ...geometry.attributes, color: green };
  const standIn = new Mesh(geometry, withVertexColors(original.material));
  const colors = [original, standIn].map((mesh) => {
    draw(mesh);
    return readPixel().join();
  });
  for (const part of [standIn.geometry, standIn.material]) part.dispose();
  expect([colors, onDispose.mock.calls]).toEqual([['255,255,255', '0,255,0'], []]);
});

test('updates one world matrix when it is forced to, and leaves the marks of the ancestors', () => {
  const child = Object.assign(new THREE.Object3D(), { matrixAutoUpdate: false });
  const parent = Object.assign(new THREE.Object3D().add(child), { matrixAutoUpdate: false });
  parent.translateX(2).updateMatrix();
  refreshWorldMatrix(child);
  expect([child.matrixWorld.elements[12], parent.matrixWorldNeedsUpdate]).toEqual([2, true]);
});
