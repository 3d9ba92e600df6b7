import type { IUniform, Light, Material, WebGLProgramParametersWithUniforms, WebGLRenderer } from 'three';
import { outputEarly } from './early-output.js';
import type { ThreeProgram } from './link-status.js';
import type { ShaderInputs } from './shader-inputs.js';
import { type MapSource, patchFragment, patchVertex } from './shader-source.js';

/** Narrows the program that three would make for a scene. */
export interface Specialization {
  readonly key: string;
  apply(parameters: WebGLProgramParametersWithUniforms): void;
}

/** One three.js material, with our code in its shaders, that draws many objects with values of their own. */
export class SharedMaterial {
  readonly material: Material & { id: number };
  private readonly properties: { currentProgram?: ThreeProgram; light?: Light };
  private readonly id: number;
  private specialization: Specialization | undefined;

  /** `key` names its code in three's cache of programs. `onCompile` is called for each program that is new to it. */
  constructor(
    renderer: WebGLRenderer,
    template: Material,
    key: string,
    readonly inputs: ShaderInputs,
    uniforms: Record<string, IUniform>,
    onCompile: (threeUniforms: Record<string, IUniform>) => MapSource | undefined,
  ) {
    this.id = (template as Material & { id: number }).id;
    // A copy, because three's own `id` cannot be written.
    this.material = Object.setPrototypeOf({ ...template, id: this.id }, Object.getPrototypeOf(template));
    this.properties = renderer.properties.get(this.material) as object;
    this.material.customProgramCacheKey = () => key + (this.specialization?.key ?? '');
    this.material.onBeforeCompile = (parameters) => {
      const own = onCompile(parameters.uniforms);
      const hasNormals = inputs.factory.normals || inputs.flags.includes('normal');
      Object.assign(parameters, {
        vertexShader: patchVertex(parameters.vertexShader, inputs, own),
        fragmentShader: patchFragment(parameters.fragmentShader, inputs, own),
        vertexNormals: hasNormals,
        flatShading: !hasNormals,
      });
      Object.assign(parameters.uniforms, uniforms);
      outputEarly(parameters, inputs);
      this.specialization?.apply(parameters);
    };
  }

  /** The program that three last compiled or drew the material with. */
  get program(): ThreeProgram {
    return this.properties.currentProgram as ThreeProgram;
  }

  /**
   * three sends a material's uniforms only when its `id` differs from the last draw's. Both of ours lie between the
   * material's neighbours, so three's sorting is not disturbed.
   */
  resendUniforms(): void {
    const { material, id } = this;
    material.id = material.id === id ? id + 0.5 : id;
  }

  /** Chooses among its programs for the scene, from the next draw on. With none, it is the general one. */
  specialize(specialization: Specialization | undefined): void {
    if (specialization === this.specialization) return;
    this.specialization = specialization;
    this.material.needsUpdate = true;
  }

  /** The distance pass reads its light from here, where three's shadow map puts it. */
  setLight(light: Light): void {
    this.properties.light = light;
  }
}
