import {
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
import type { GeometryTraits, SceneState } from '../../../shared/materials/variant.js';
import type { Stage } from '../../core/proxy.js';
import { drawUncounted, keepingTarget, sceneOf, treatAsCanvas } from '../renderer-access.js';
import { createStandIn } from './geometry-traits.js';
import { createEmptyEnvironment, emptyScene, LIGHT_KINDS } from './scene-state.js';
import type { SharedMaterial } from './shared-material.js';

const SIZE = 8;

/**
 * A scene of stand-ins, in which three compiles and draws a variant under any recorded state of lights, fog,
 * environment and output. Linking is not enough: drivers do much of their work at a program's first draw.
 */
export class WarmUpScene {
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera();
  private readonly lights = new Map<string, Light[]>();
  private readonly target = new WebGLRenderTarget(SIZE, SIZE, { depthTexture: new DepthTexture(SIZE, SIZE) });
  /** Gets the programs of the canvas, where a draw to that would blank it or mark a host's picture. */
  private readonly canvasLike = treatAsCanvas(new WebGLRenderTarget(SIZE, SIZE));
  private readonly pointLight = new PointLight();

  constructor(private readonly stage: Stage) {
    // The size of the target that a transmissive material draws first.
    this.camera.viewport = new Vector4(0, 0, SIZE, SIZE);
  }

  /** `targets` stand for the shadow maps of a shadow pass, since drivers specialise a program on its target's format. */
  run(
    step: 'compile' | 'render',
    shared: SharedMaterial,
    geometry: GeometryTraits,
    scene: SceneState,
    inFrame: boolean,
    targets: WebGLRenderTarget[] = [this.target],
  ): void {
    const { renderer, guest } = this.stage;
    const { shadowMap, autoClear, sortObjects, toneMapping, clippingPlanes } = renderer;
    const { pass, map } = shared.inputs;
    const state = pass === 'color' ? scene : { ...emptyScene(), offscreen: 1 };
    const mesh = createStandIn(geometry, shared.material);
    // Drivers build a pipeline for each kind of primitive.
    if (shared.inputs.factory.vertex.includes('gl_PointSize')) Object.assign(mesh, { isMesh: false, isPoints: true });
    if (pass === 'distance') shared.setLight(this.pointLight);
    this.populate(state, mesh, map.shading !== 'unlit');
    this.canvasLike.texture.colorSpace = renderer.outputColorSpace;
    const canvas = inFrame && !guest ? null : this.canvasLike;

    const scissor = renderer.getScissor(new Vector4());
    const scissorTest = renderer.getScissorTest();
    const { needsUpdate } = shadowMap;
    const draw = () => {
      try {
        renderer.setScissor(0, 0, 1, 1);
        renderer.setScissorTest(true);
        for (const target of state.offscreen ? targets : [canvas]) {
          renderer.setRenderTarget(target);
          // So that the driver sees the program bound afresh, as in a real frame.
          renderer.state.useProgram(null as never);
          renderer[step](this.scene, this.camera);
        }
      } finally {
        renderer.setScissor(scissor);
        renderer.setScissorTest(scissorTest);
      }
    };
    try {
      renderer.autoClear = renderer.sortObjects = false;
      renderer.toneMapping = state.toneMapping as ToneMapping;
      renderer.clippingPlanes = Array.from({ length: state.clippingPlanes }, () => new Plane());
      shadowMap.needsUpdate = true;
      keepingTarget(renderer, () => drawUncounted(renderer, draw));
    } finally {
      Object.assign(renderer, { autoClear, sortObjects, toneMapping, clippingPlanes });
      shadowMap.needsUpdate = needsUpdate;
      this.scene.clear();
      mesh.geometry.dispose();
      (mesh as Partial<InstancedMesh>).dispose?.();
    }
  }

  dispose(): void {
    const lights = [...this.lights.values()].flat();
    for (const resource of [this.target, this.canvasLike, ...lights]) resource.dispose();
  }

  private populate(state: SceneState, mesh: Mesh, isLit: boolean): void {
    const { scene } = this;
    const types = [DirectionalLight, PointLight, SpotLight, SunLight, HemisphereLight, RectAreaLight];
    Object.values(LIGHT_KINDS).forEach(([lights, shadows], kind) => {
      const pool = this.lights.get(lights) ?? [];
      this.lights.set(lights, pool);
      for (let index = 0; index < state[lights]; index++) {
        pool[index] ??= new types[kind]();
        const light: Light & { shadow?: LightShadow } = pool[index];
        light.castShadow = shadows !== undefined && index < state[shadows];
        if (light.shadow) {
          light.shadow.mapSize.set(SIZE, SIZE);
          // An unlit program counts shadows, but reads none.
          light.shadow.autoUpdate = isLit;
        }
        scene.add(light);
      }
    });
    scene.add(mesh);
    // The real fog if it will do, because three looks a program up again whenever the object differs.
    const { fog } = sceneOf(this.stage.root);
    const type = [undefined, Fog, FogExp2][state.fog];
    scene.fog = type ? (fog instanceof type ? fog : new type(0)) : null;
    scene.environment = state.environment ? createEmptyEnvironment(state.environment) : null;
  }
}
