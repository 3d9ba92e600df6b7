import { BufferAttribute, BufferGeometry, Matrix3, Mesh, ShaderMaterial, type Texture, UnsignedByteType } from 'three';

const VERTEX = /* glsl */ `
varying vec3 vDirection;
varying vec2 vScreen;

void main() {
  vec2 focal = vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  // All rays of an orthographic camera meet the same point of the sky, so it is shown as through a 50 degree lens.
  if (projectionMatrix[3][3] == 1.0) focal *= 2.1445 / focal.y;
  vDirection = vec3(position.xy / focal, -1.0) * mat3(viewMatrix);
  vScreen = position.xy * 0.5 + 0.5;
  gl_Position = vec4(position.xy, 0.0, 1.0);
}`;

const FRAGMENT = /* glsl */ `
#include <common>
uniform sampler2D image;
uniform mat3 imageMatrix;
uniform bool panorama;
uniform float rotation;
uniform int taps;
varying vec3 vDirection;
varying vec2 vScreen;

vec3 colorAt(vec2 uv) {
  // A texture that repeats would mix each edge into the opposite one.
  vec2 margin = vec2(panorama ? 0.0 : 0.5, 0.5) / vec2(textureSize(image, 0));
  uv = clamp(uv, margin, 1.0 - margin);
  return textureLod(image, (imageMatrix * vec3(uv, 1.0)).xy, 0.0).rgb;
}

void main() {
  mat2x3 pixel = mat2x3(dFdx(vDirection), dFdy(vDirection));
  vec3 sum = vec3(0.0);
  for (int tap = 0; tap < taps * taps; tap++) {
    vec2 offset = (vec2(tap % taps, tap / taps) + 0.5) / float(taps) - 0.5;
    vec2 uv = equirectUv(normalize(vDirection + pixel * offset));
    sum += colorAt(panorama ? vec2(fract(uv.x + rotation * RECIPROCAL_PI2), uv.y) : vScreen);
  }
  gl_FragColor = vec4(sum / float(taps * taps), 1.0);
  #include <tonemapping_fragment>
  #include <colorspace_fragment>
}`;

/**
 * A texture behind everything. Unlike `scene.background`, it needs no cube map made from the image, and it works
 * under an orthographic camera.
 */
export class Sky extends Mesh<BufferGeometry, ShaderMaterial> {
  /** Each pixel is the mean of `taps` squared samples. */
  constructor(taps: number) {
    const corners = new BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3);
    const uniforms = {
      image: { value: null },
      imageMatrix: { value: new Matrix3() },
      panorama: { value: true },
      rotation: { value: 0 },
      taps: { value: taps },
    };
    const shader = { name: 'sky', uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT };
    super(
      new BufferGeometry().setAttribute('position', corners),
      new ShaderMaterial({ ...shader, depthTest: false, depthWrite: false }),
    );
    this.frustumCulled = this.matrixAutoUpdate = this.visible = false;
    this.renderOrder = -Number.MAX_SAFE_INTEGER;
  }

  show(texture: Texture | null): void {
    const { material } = this;
    material.uniforms.image.value = texture;
    this.visible = texture !== null;
    if (!texture) return;
    material.uniforms.imageMatrix.value = texture.matrix;
    // An 8-bit picture has been through tone mapping already.
    const toneMapped = texture.type !== UnsignedByteType;
    if (toneMapped !== material.toneMapped) material.needsUpdate = true;
    material.toneMapped = toneMapped;
  }

  aim(panorama: boolean, rotation: number): void {
    this.material.uniforms.panorama.value = panorama;
    this.material.uniforms.rotation.value = rotation;
  }

  override dispose(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
  }
}
