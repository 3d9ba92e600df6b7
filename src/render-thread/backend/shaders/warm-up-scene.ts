import {
  CubeTexture,
  DepthTexture,
  DirectionalLight,
  Fog,
  FogExp2,
  HemisphereLight,
  type InstancedMesh,
  type Light,
  type LightShadow,
  type Mesh,
  PerspectiveCamera,
  Plane,
  PointLight,
  RectAreaLight,
  Scene,
  SpotLight,
  type ToneMapping,
  Vector4,
  WebGLRenderTarget,
} from 'three';
import { SunLight } from 'three/addons/lights/SunLight.js';
import type { SceneState } from '../../../shared/materials/variant.js';
import type { Stage } from '../../core/proxy.js';
import type { Variant } from '../../materials/shader.js';
import { sceneOf } from '../renderer-access.js';
import { createStandIn } from './geometry-traits.js';
import { emptyScene, LIGHT_KINDS } from './scene-state.js';

const SIZE = 8;
/** three prefilters an environment down to this width. */
const LAST_MIP_SIZE = 8;

/**
 * A scene of stand-ins, in which three compiles and draws a variant under any recorded state of lights, fog,
 * environment and output. Linking is not enough: drivers do much of their work at a program's first draw.
 */
export class WarmUpStage {
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera();
  private readonly lights = new Map<string, Light[]>();
  private readonly target = new WebGLRenderTarget(SIZE, SIZE, { depthTexture: new DepthTexture(SIZE, SIZE) });
  /** Gets the programs of the canvas, where a draw to that would blank it or mark a host's picture. */
  private readonly canvasLike = Object.assign(new WebGLRenderTarget(SIZE, SIZE), { isXRRenderTarget: true });
  private readonly pointLight = new PointLight();

  constructor(private readonly stage: Stage) {
    // The size of the target that a transmissive material draws first.
    this.camera.viewport = new Vector4(0, 0, SIZE, SIZE);
  }

  /** `live` supplies what the variant does not depend on, but three keys it on all the same. */
  run(step: 'compile' | 'render', { shader, scene }: Variant, live: SceneState, inFrame: boolean): void {
    const { renderer, guest } = this.stage;
    const { shadowMap, xr, autoClear, sortObjects, toneMapping, clippingPlanes } = renderer;
    const state = shader.pass === 'color' ? { ...live, ...scene } : { ...emptyScene(), offscreen: 1 };
    const mesh = createStandIn(shader.geometry, shader.material);
    shader.blank();
    if (shader.pass === 'distance')
      Object.assign(renderer.properties.get(shader.material) as object, { light: this.pointLight });
    this.dress(state, mesh);
    this.canvasLike.texture.colorSpace = renderer.outputColorSpace;

    const target = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()] as const;
    const { calls, triangles, points, lines } = renderer.info.render;
    const scissor = renderer.getScissor(new Vector4());
    const [scissorTest, shadowsDue, xrEnabled] = [renderer.getScissorTest(), shadowMap.needsUpdate, xr.enabled];
    try {
      renderer.autoClear = renderer.sortObjects = xr.enabled = false;
      renderer.toneMapping = state.toneMapping as ToneMapping;
      renderer.clippingPlanes = Array.from({ length: state.clippingPlanes }, () => new Plane());
      shadowMap.needsUpdate = true;
      renderer.setScissor(0, 0, 1, 1);
      renderer.setScissorTest(true);
      renderer.setRenderTarget(state.offscreen ? this.target : inFrame && !guest ? null : this.canvasLike);
      // So that the driver sees the program bound afresh, as in a real frame.
      renderer.state.useProgram(null as never);
      renderer[step](this.scene, this.camera);
    } finally {
      Object.assign(renderer, { autoClear, sortObjects, toneMapping, clippingPlanes });
      [shadowMap.needsUpdate, xr.enabled] = [shadowsDue, xrEnabled];
      Object.assign(renderer.info.render, { calls, triangles, points, lines });
      renderer.setScissor(scissor);
      renderer.setScissorTest(scissorTest);
      renderer.setRenderTarget(...target);
      this.scene.clear();
      mesh.geometry.dispose();
      (mesh as Partial<InstancedMesh>).dispose?.();
    }
  }

  dispose(): void {
    const lights = [...this.lights.values()].flat();
    for (const resource of [this.target, this.canvasLike, ...lights]) resource.dispose();
  }

  private dress(state: SceneState, mesh: Mesh): void {
    const { scene } = this;
    const types = [DirectionalLight, PointLight, SpotLight, SunLight, HemisphereLight, RectAreaLight];
    Object.values(LIGHT_KINDS).forEach(([lights, shadows], kind) => {
      const pool = this.lights.get(lights) ?? [];
      this.lights.set(lights, pool);
      for (let index = 0; index < state[lights]; index++) {
        pool[index] ??= new types[kind]();
        const light: Light & { shadow?: LightShadow } = pool[index];
        light.castShadow = shadows !== undefined && index < state[shadows];
        light.shadow?.mapSize.set(SIZE, SIZE);
        scene.add(light);
      }
    });
    scene.add(mesh);
    // The real fog if it will do, because three looks a program up again whenever the object differs.
    const { fog } = sceneOf(this.stage.root);
    const type = [undefined, Fog, FogExp2][state.fog];
    scene.fog = type ? (fog instanceof type ? fog : new type(0)) : null;
    scene.environment = state.environment ? createEnvironment(state.environment) : null;
  }
}

/** Never uploaded. three keys a program on the sizes in `mipmaps`. */
function createEnvironment(size: number): CubeTexture {
  const mipmaps = Array.from({ length: Math.log2(size / LAST_MIP_SIZE) + 1 }, (_, mip) => ({ width: size >> mip }));
  return Object.assign(new CubeTexture(), { isPMREMTexture: true, mipmaps });
}
