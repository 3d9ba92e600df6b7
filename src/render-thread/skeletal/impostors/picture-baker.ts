import {
  AlwaysDepth,
  BufferAttribute,
  Camera,
  DoubleSide,
  FrontSide,
  GLSL3,
  InstancedBufferGeometry,
  Matrix3,
  Mesh,
  RawShaderMaterial,
  Scene,
  type ShaderMaterialParameters,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from 'three';
import { RecordTexture } from '../../backend/record-texture.js';
import { drawUncounted, keepingTarget } from '../../backend/renderer-access.js';
import { rigGlsl } from '../rig-glsl.js';
import type { RigGroup } from '../rig-groups.js';
import type { RigPoser } from '../rig-poser.js';
import { createAtlasTarget } from './impostor-atlas.js';
import type { Surface } from './impostor-surfaces.js';
import { ATLAS_SIZE, PICTURE, PICTURE_GLSL } from './picture.js';

const HEAD = /* glsl */ `
precision highp float;
precision highp int;
`;
const OUTPUTS = /* glsl */ `
layout(location = 0) out vec4 outColor;
layout(location = 1) out vec4 outShape;
`;

const CLEAR_SHADER = {
  vertexShader: /* glsl */ `${HEAD}${PICTURE_GLSL}
in vec3 position;
void main() {
  Picture picture = fetchPicture(gl_InstanceID);
  gl_Position = vec4((picture.cellCentre + position.xy * picture.cellSize * 0.5) * 2.0 / ${ATLAS_SIZE}.0 - 1.0, 1.0, 1.0);
}`,
  fragmentShader: `${HEAD}${OUTPUTS}void main() { outColor = outShape = vec4(0.0); }`,
};

/** An attribute that a geometry lacks is not read, so one program serves all. */
const BAKE_SHADER = {
  vertexShader: /* glsl */ `${HEAD}
#define attribute in
struct Vertex { vec3 position; vec3 normal; };
${PICTURE_GLSL}${rigGlsl(false)}
in vec3 position, normal;
in vec2 uv;
in vec4 color;
uniform int partCount;
uniform bool hasColors;
uniform mat3 uvTransform;
out vec3 vPlace, vNormal, vColor;
out vec3 vUvAndDepth;

int drawnPart() { return gl_InstanceID % partCount; }

void main() {
  Picture picture = fetchPicture(gl_InstanceID / partCount);
  pose = NO_POSE;
  addFrame(picture.subject, 1.0);
  mat4x3 matrix = transpose(pose.rows);
  mat3 cofactors = mat3(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
  vec3 facing = cofactors * normal * picture.axes;
  vNormal = facing * inversesqrt(max(dot(facing, facing), 1e-36));
  vPlace = (matrix * vec4(position, 1.0) - picture.centre) * picture.axes;
  vec3 point = vPlace / picture.extents;
  vColor = hasColors ? color.rgb : vec3(1.0);
  vUvAndDepth = vec3((uvTransform * vec3(uv, 1.0)).xy, point.z);
  gl_Position = vec4(atlasPlace(picture, point.xy) * 2.0 - 1.0, -0.99 * point.z, 1.0);
}`,
  fragmentShader: /* glsl */ `${HEAD}${OUTPUTS}
uniform vec4 surface;
uniform sampler2D map;
uniform bool hasMap, hasNormals;
in vec3 vPlace, vNormal, vColor;
in vec3 vUvAndDepth;

void main() {
  vec3 faceNormal = cross(dFdx(vPlace), dFdy(vPlace));
  vec3 normal = normalize(hasNormals ? (gl_FrontFacing ? vNormal : -vNormal) : faceNormal);
  outColor = vec4(surface.rgb * vColor * (hasMap ? texture(map, vUvAndDepth.xy).rgb : vec3(1.0)), 1.0);
  outShape = vec4(vec3(normal.xy, vUvAndDepth.z) * 0.5 + 0.5, surface.a);
}`,
};

/** Draws a model into many cells of the atlas at once, with an instance for each. */
export class PictureBaker {
  private readonly scene = new Scene();
  private readonly camera = new Camera();
  private readonly records: RecordTexture;
  private readonly clearing = new InstancedBufferGeometry().setIndex([0, 1, 2, 2, 1, 3]);
  private readonly materials: RawShaderMaterial[] = [];
  private count = 0;

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly poser: RigPoser,
  ) {
    this.records = new RecordTexture(renderer, 'vec4');
    const corners = Float32Array.of(-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0);
    this.clearing.setAttribute('position', new BufferAttribute(corners, 3));
    this.addMesh(this.clearing, 1, { ...CLEAR_SHADER, depthFunc: AlwaysDepth });
    for (const group of poser.groups) {
      this.addMesh(group.geometry, group.partCount, { ...BAKE_SHADER, uniforms: this.uniformsOf(group) });
    }
  }

  /** Links its programs, in the background where the browser can, and draws with them once. */
  async warm(isWanted: () => boolean): Promise<void> {
    const { renderer, scene, camera } = this;
    const target = createAtlasTarget(1);
    let linking: Promise<unknown> | undefined;
    keepingTarget(renderer, () => {
      renderer.setRenderTarget(target);
      linking = renderer.compileAsync(scene, camera);
    });
    await linking;
    if (isWanted()) this.bake(target, { f32: new Float32Array(PICTURE.stride) }, 1);
    target.dispose();
  }

  /** One for each of the poser's groups. */
  setSurfaces(surfaces: readonly Surface[]): void {
    for (const [index, { values, map, vertexColors, twoSided }] of surfaces.entries()) {
      const material = this.materials[index + 1];
      const { uniforms } = material;
      if (map?.matrixAutoUpdate) map.updateMatrix();
      uniforms.surface.value = values;
      uniforms.map.value = map;
      uniforms.hasMap.value = map !== null;
      uniforms.uvTransform.value = map?.matrix ?? new Matrix3();
      uniforms.hasColors.value = vertexColors && this.poser.groups[index].geometry.hasAttribute('color');
      material.side = twoSided ? DoubleSide : FrontSide;
    }
  }

  bake(target: WebGLRenderTarget, pictures: { f32: Float32Array }, count: number): void {
    const { renderer } = this;
    const { autoClear, sortObjects } = renderer;
    this.count = count;
    this.records.upload(pictures, 0, count * PICTURE.stride * 4);
    try {
      renderer.autoClear = renderer.sortObjects = false;
      keepingTarget(renderer, () => {
        renderer.setRenderTarget(target);
        drawUncounted(renderer, () => renderer.render(this.scene, this.camera));
      });
    } finally {
      Object.assign(renderer, { autoClear, sortObjects });
    }
  }

  dispose(): void {
    for (const resource of [...this.materials, this.clearing, this.records]) resource.dispose();
  }

  private uniformsOf(group: RigGroup) {
    return {
      ...this.poser.uniformsOf(group),
      partCount: { value: group.partCount },
      hasNormals: { value: group.geometry.hasAttribute('normal') },
      hasColors: { value: false },
      hasMap: { value: false },
      map: { value: null },
      uvTransform: { value: new Matrix3() },
      surface: { value: [1, 1, 1, 1] },
    };
  }

  private addMesh(geometry: InstancedBufferGeometry, partCount: number, parameters: ShaderMaterialParameters): void {
    const uniforms = { ...parameters.uniforms, pictures: { value: this.records.texture } };
    const material = new RawShaderMaterial({ ...parameters, uniforms, glslVersion: GLSL3 });
    const mesh = Object.assign(new Mesh(geometry, material), { frustumCulled: false });
    mesh.onBeforeRender = () => {
      geometry.instanceCount = this.count * partCount;
    };
    this.materials.push(material);
    this.scene.add(mesh);
  }
}
