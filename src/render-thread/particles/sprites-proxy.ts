import {
  type ArrayCamera,
  BufferGeometry,
  type Camera,
  type IUniform,
  LOD,
  Matrix4,
  Points,
  type Sphere,
  Vector4,
} from 'three';
import type { SpritesDescription } from '../../shared/particles/sprites.js';
import { createPointSupport } from '../backend/point-support.js';
import type { ProxyContext } from '../core/proxy.js';
import type { VertexFactory } from '../materials/index.js';
import { billboardFactory } from './billboard-factory.js';
import { DISC, type PointShape, pointSpriteFactory } from './point-sprite-factory.js';
import { QuadsProxy } from './quads-proxy.js';
import type { RecordSource } from './record-source.js';

/** Fewer sprites than this gain nothing as points. */
const LEAST_POINTS = 256;
/** Points are used only where a sprite is this nearly square on the screen. */
const SQUARE = 0.01;

const matrix = new Matrix4();

export interface SpriteShaders {
  quads: VertexFactory;
  points?: PointShape;
  uniforms?: Record<string, IUniform>;
}

/** Draws a batch as points for each camera to which all its sprites are small, and as quads for any other. */
export class SpritesProxy extends QuadsProxy {
  private readonly support: ReturnType<typeof createPointSupport>;
  private readonly pointUniforms = {
    pointViewport: { value: new Vector4() },
    pixelsAtUnitW: { value: 0 },
    multisampled: { value: false },
  };

  constructor(
    context: ProxyContext,
    description: SpritesDescription,
    source?: RecordSource,
    { quads, points: shape, uniforms = {} }: SpriteShaders = { quads: billboardFactory(false, source), points: DISC },
  ) {
    super(context, description, quads, uniforms, source);
    this.support = context.service(createPointSupport);
    if (!shape || !description.isFlat || this.support.maxSize <= 1) return;
    const [{ object: mesh }] = this.layers;
    const points = new Points(new BufferGeometry());
    points.renderOrder = description.order;
    const factory = pointSpriteFactory(shape, source);
    const options = { material: description.material, factory, uniforms: { ...uniforms, ...this.pointUniforms } };
    this.addDraw(points, options, (camera) => {
      this.beforeDraw(camera, 0);
      this.aimPoints(camera);
      points.geometry.setDrawRange(0, mesh.geometry.quadCount);
    });
    // three tells a LOD of each camera before it comes to the LOD's children.
    const choice = new LOD();
    choice.matrixAutoUpdate = false;
    choice.update = (camera) => {
      points.visible = this.fitsPoints(camera, Math.min(shape.maxPixels, this.support.maxSize));
      mesh.visible = !points.visible;
      // It is culled and sorted as the quads would be.
      points.geometry.boundingSphere?.copy(mesh.geometry.boundingSphere as Sphere);
    };
    this.anchor.add(choice.add(mesh, points));
  }

  /** Whether no point would be wider than `limit` pixels. A batch that is split into layers stays quads. */
  private fitsPoints(camera: Camera, limit: number): boolean {
    if (this.latest.count < LEAST_POINTS || this.isFirstTick || this.layers[1]?.object.visible) return false;
    if ((camera as ArrayCamera).isArrayCamera) return false;
    this.aimPoints(camera);
    const { matrixWorld } = this.context.root;
    const { z: halfWidth, w: halfHeight } = this.pointUniforms.pointViewport.value;
    const { elements } = camera.projectionMatrix;
    const aspect = (elements[0] * halfWidth) / (elements[5] * halfHeight);
    const evenness = Math.abs(matrixWorld.determinant()) / matrixWorld.getMaxScaleOnAxis() ** 3;
    if (!(elements[0] > 0 && Math.abs(aspect - 1) < SQUARE && evenness > 1 - SQUARE)) return false;
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(matrixWorld);
    const pixels = this.bounds.largestProjected(this.frames, matrix) * this.pointUniforms.pixelsAtUnitW.value;
    return pixels <= Math.min(limit, halfWidth, halfHeight);
  }

  private aimPoints(camera: Camera): void {
    const { renderer, root } = this.context;
    const { pointViewport, pixelsAtUnitW, multisampled } = this.pointUniforms;
    const { x, y, width, height } = renderer.getCurrentViewport(pointViewport.value);
    pointViewport.value.set(x + width / 2, y + height / 2, width / 2, height / 2);
    const scale = matrix.multiplyMatrices(camera.matrixWorldInverse, root.matrixWorld).getMaxScaleOnAxis();
    pixelsAtUnitW.value = (camera.projectionMatrix.elements[5] * height * scale) / 2;
    multisampled.value = this.support.isMultisampled();
  }
}
