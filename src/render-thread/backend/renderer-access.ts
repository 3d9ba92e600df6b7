import type {
  Camera,
  Object3D,
  OrthographicCamera,
  PerspectiveCamera,
  RenderTarget,
  Scene,
  WebGLRenderer,
} from 'three';

export function glOf(renderer: WebGLRenderer): WebGL2RenderingContext {
  return renderer.getContext() as WebGL2RenderingContext;
}

export function isContextLost(renderer: WebGLRenderer): boolean {
  return glOf(renderer).isContextLost();
}

/** Gives a target the programs that the canvas has: three tone maps and encodes for a headset's target alike. */
export function treatAsCanvas<Target extends RenderTarget>(target: Target): Target {
  return Object.assign(target, { isXRRenderTarget: true });
}

/** Whether three would now draw with the programs of a render target. */
export function drawsOffscreen(renderer: WebGLRenderer): boolean {
  const target = renderer.getRenderTarget();
  return target !== null && !('isXRRenderTarget' in target);
}

/** Does now what three does when it first draws with a camera into a reversed depth buffer. */
export function reverseDepth(camera: Camera): void {
  Object.assign(camera as PerspectiveCamera | OrthographicCamera, { _reversedDepth: true }).updateProjectionMatrix();
}

/** The object at the top of the tree that `object` is in. */
export function sceneOf(object: Object3D): Object3D & Partial<Pick<Scene, 'fog' | 'environment'>> {
  return object.parent ? sceneOf(object.parent) : object;
}

/** Runs `draw`, and then binds the render target that was bound before it, with its viewport and scissor. */
export function keepingTarget(renderer: WebGLRenderer, draw: () => void): void {
  const target = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()] as const;
  try {
    draw();
  } finally {
    renderer.setRenderTarget(...target);
  }
}

/** Runs `draw` outside XR, and keeps what it draws out of the renderer's statistics. */
export function drawUncounted({ info, xr }: WebGLRenderer, draw: () => void): void {
  const { calls, triangles, points, lines } = info.render;
  const { enabled } = xr;
  xr.enabled = false;
  try {
    draw();
  } finally {
    xr.enabled = enabled;
    Object.assign(info.render, { calls, triangles, points, lines });
  }
}
