import type { IUniform } from 'three';

const SHADOW_UNIFORMS = [
  'sunShadowMatrix',
  'sunShadowCascade',
  'directionalShadowMatrix',
  'spotLightMatrix',
  'pointShadowMatrix',
];

/**
 * three sends the lights once for each program and camera, but flattens and sends the shadows' matrices again whenever
 * the material changes. This has them sent with the lights, which change when they do.
 */
export function sendShadowsWithLights(uniforms: Record<string, IUniform & { needsUpdate?: boolean }>): void {
  const lights = uniforms.directionalLights;
  for (const name of SHADOW_UNIFORMS) {
    // three gives it another `value` whenever it looks the program up.
    if (name in uniforms) uniforms[name] = new Follower(uniforms[name].value, lights);
  }
}

class Follower {
  constructor(
    public value: unknown,
    private readonly leader: { needsUpdate?: boolean },
  ) {}

  get needsUpdate(): boolean | undefined {
    return this.leader.needsUpdate;
  }
}
