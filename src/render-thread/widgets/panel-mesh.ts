import { type Matrix4, Mesh, Sphere, type Texture, Vector3, Vector4 } from 'three';
import type { PanelMaterial, PanelState } from '../../shared/widgets/panel.js';
import type { SurfaceShape } from '../../shared/widgets/surface.js';
import { QUAD_GLSL, QuadGeometry } from '../backend/quad-geometry.js';
import type { ProxyContext } from '../core/proxy.js';
import { bindMaterial, type MaterialBinding, type VertexFactory } from '../materials/index.js';
import { BEND_GLSL, SEGMENTS } from './panel-factory.js';
import type { Slot } from './slots.js';

/** The rows of quads that a vertex hook gets to move. */
const ROWS = 32;

/** How the picture enters a material's colour. */
const PICTURE = { none: 0, overBlack: 1, straight: 2, premultiplied: 3 };

/** The back is a second set of quads, so that the panel's `twoSided` decides what is drawn, as it does what is hit. */
export const PANEL_MESH_FACTORY: VertexFactory = {
  name: 'panel',
  shouldCache: (_material, pass) => pass === 'color',
  normals: true,
  vertex: /* glsl */ `${QUAD_GLSL}${BEND_GLSL}
uniform vec3 panelShape;
/** Columns, rows, and the side that is drawn first: 1 for the front, or -1. */
uniform vec3 panelGrid;
uniform vec4 panelTint;
varying vec2 vPanelUv;

void fetchVertex(inout Vertex vertex) {
  ivec2 grid = max(ivec2(panelGrid.xy), 1);
  int quad = quadIndex(), row = quad / grid.x;
  float side = row < grid.y ? panelGrid.z : -panelGrid.z;
  vec2 uv = (vec2(quad % grid.x, row % grid.y) + (side < 0.0 ? quadCorner().yx : quadCorner())) / vec2(grid);
  float angle = (uv.x - 0.5) * panelShape.z;
  vec3 along = vec3(cos(angle), 0.0, sin(angle));
  vertex.position = panelBend(uv, panelShape);
  vertex.normal = vec3(-along.z, 0.0, along.x) * (side < 0.0 ? -1.0 : 1.0);
  vertex.uv = vPanelUv = uv;
  vertex.particleColor = panelTint;
}`,
  fragment: /* glsl */ `
uniform sampler2D panelPictures;
uniform vec4 panelTexels;
uniform int panelMode;
varying vec2 vPanelUv;

/** Premultiplied. The target may hold other panels' pictures beside this one. */
vec4 panelTexel(vec2 uv) {
  vec2 texel = clamp(uv * panelTexels.zw, vec2(0.5), max(panelTexels.zw - 0.5, 0.5));
  return texture(panelPictures, (panelTexels.xy + texel) / vec2(textureSize(panelPictures, 0)), -0.6);
}

vec4 panelPicture(vec2 uv) {
  vec4 texel = panelTexel(uv);
  return vec4(texel.rgb / max(texel.a, 1e-4), texel.a);
}

void tintFragment(inout vec4 color) {
  if (panelMode == ${PICTURE.none}) return;
  vec4 texel = panelMode == ${PICTURE.straight} ? panelPicture(vPanelUv) : panelTexel(vPanelUv);
  color *= panelMode == ${PICTURE.overBlack} ? vec4(texel.rgb, 1.0) : texel;
}

void coverFragment(inout vec4 color) {
  if (!gl_FrontFacing) discard;
}`,
};

/** Draws one panel with a material of the game's. */
export class PanelMesh {
  readonly object: Mesh<QuadGeometry> & { boundingSphere: Sphere };
  readonly binding: MaterialBinding;
  private readonly uniforms = {
    panelShape: { value: new Vector3() },
    panelGrid: { value: new Vector3() },
    panelTint: { value: new Vector4() },
    panelTexels: { value: new Vector4() },
    panelMode: { value: PICTURE.none },
    panelPictures: { value: null as Texture | null },
  };

  constructor(context: ProxyContext, material: number) {
    this.object = Object.assign(new Mesh(new QuadGeometry(context)), {
      boundingSphere: new Sphere(),
      raycast() {},
      matrixAutoUpdate: false,
      receiveShadow: true,
      visible: false,
    });
    this.binding = bindMaterial(context, this.object, {
      material,
      factory: PANEL_MESH_FACTORY,
      uniforms: this.uniforms,
    });
    context.root.add(this.object);
  }

  show(state: PanelState, { width, height, arc }: SurfaceShape, matrix: Matrix4, slot: Slot): void {
    const { object, uniforms } = this;
    const material = state.material as PanelMaterial;
    const columns = material.movesVertices || arc !== 0 ? SEGMENTS : 1;
    const rows = material.movesVertices ? ROWS : 1;
    // Of a bent panel's two faces, the outer one is always the nearer.
    uniforms.panelGrid.value.set(columns, rows, state.twoSided && arc < 0 ? -1 : 1);
    uniforms.panelShape.value.set(width, height, arc);
    uniforms.panelTint.value.fromArray(state.tint);
    uniforms.panelTexels.value.set(slot.x, slot.y, slot.width, slot.height);
    uniforms.panelMode.value = modeOf(material, state);
    uniforms.panelPictures.value = slot.target.texture;
    object.geometry.setQuadCount(columns * rows * (state.twoSided ? 2 : 1));
    object.boundingSphere.radius = Math.sqrt(width * width + height * height) / 2;
    object.matrix.copy(matrix);
    object.updateMatrixWorld(true);
  }

  dispose(): void {
    this.binding.dispose();
    this.object.removeFromParent();
    this.object.geometry.dispose();
  }
}

function modeOf({ blend, hasPicture }: PanelMaterial, { opacityFromTexture }: PanelState): number {
  if (hasPicture) return PICTURE.none;
  if (blend === 'opaque' || !opacityFromTexture) return PICTURE.overBlack;
  return blend === 'premultiplied' ? PICTURE.premultiplied : PICTURE.straight;
}
