import { type Camera, Matrix4, type Mesh, type Object3D, Quaternion, type Ray, Raycaster, Vector3 } from 'three';
import { checkText, invalid, listNames } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import {
  HOST_PAINT_PROXY,
  HOST_POSE,
  HOST_POSE_PROXY,
  HOST_SURFACE_PROXY,
  type HostPaintDescription,
  type SurfaceReply,
} from '../../shared/host-objects/records.js';
import { POSE } from '../../shared/pose.js';
import { refreshWorldMatrix } from '../backend/world-matrix.js';
import type { GuestFeature } from '../core/feature.js';
import type { ProxyRegistry } from '../core/proxy.js';
import { HostPaintProxy } from './host-paint-proxy.js';
import { meshesIn, readSurface, someMesh, sourcesAmong } from './host-surface.js';
import { isMeshHit } from './mesh-hit.js';

const fromScene = /* @__PURE__ */ new Matrix4();
const matrix = /* @__PURE__ */ new Matrix4();
const position = /* @__PURE__ */ new Vector3();
const quaternion = /* @__PURE__ */ new Quaternion();
const scale = /* @__PURE__ */ new Vector3();
const raycaster = /* @__PURE__ */ new Raycaster();

interface Entry {
  object: Object3D;
  paints: Set<HostPaintProxy>;
}

/** The objects that a host has named for its game, and the proxies through which the game reaches them. */
export class HostObjects implements GuestFeature {
  private readonly entries = new Map<string, Entry>();
  /** The name that each `hostPose` proxy follows, and the last record of it, by id. */
  private readonly followed = new Map<number, { name: string; record: Float64Array }>();

  readonly proxies: ProxyRegistry = {
    [HOST_POSE_PROXY]: (context, name: string, id) => {
      const record = new Float64Array(HOST_POSE.stride);
      record[HOST_POSE.id] = id;
      record[HOST_POSE.pose + POSE.quaternion + 3] = 1;
      record.fill(1, HOST_POSE.pose + POSE.scale, HOST_POSE.pose + POSE.scale + 3);
      this.followed.set(id, { name, record });
      fromScene.copy(this.root.matrixWorld).invert();
      this.measure(name, record);
      context.reply(id, record);
      return { dispose: () => this.followed.delete(id) };
    },
    [HOST_SURFACE_PROXY]: (context, name: string, id) => {
      context.reply(id, this.surfaceOf(name));
      return { dispose() {} };
    },
    [HOST_PAINT_PROXY]: (context, { name, ranges }: HostPaintDescription) => {
      const entry = this.entries.get(name);
      const sources = entry ? sourcesAmong(meshesIn(entry.object, this.root), ranges) : [];
      return new HostPaintProxy(context, name, sources, entry?.paints);
    },
  };

  /** `root` holds what the world shows, and its space is the world's. */
  constructor(private readonly root: Object3D) {}

  get feedbackLength(): number {
    return this.followed.size * HOST_POSE.stride;
  }

  register(name: string, object: Object3D): () => void {
    checkText("the name of a host's object", name);
    if (!object?.isObject3D) throw invalid(`the host's object "${name}"`, 'an Object3D', object);
    if (this.entries.has(name)) {
      throw new TwinloopError('INVALID_STATE', `another object is registered as "${name}". Unregister it first.`);
    }
    const entry: Entry = { object, paints: new Set() };
    this.entries.set(name, entry);
    return () => {
      if (this.entries.get(name) === entry) this.entries.delete(name);
      for (const paint of entry.paints) paint.dispose();
    };
  }

  /** Writes the poses that the game follows. */
  writeFeedback(values: Float64Array, offset: number): void {
    if (this.followed.size === 0) return;
    fromScene.copy(this.root.matrixWorld).invert();
    let at = offset;
    for (const { name, record } of this.followed.values()) {
      this.measure(name, record);
      values.set(record, at);
      at += HOST_POSE.stride;
    }
  }

  /** Whether a mesh that `camera` shows lies on a ray in the host's scene, nearer than `distance`. */
  occludes(ray: Ray, distance: number, camera: Camera): boolean {
    raycaster.layers.mask = camera.layers.mask;
    raycaster.ray.copy(ray);
    raycaster.far = distance;
    const isHit = (mesh: Mesh) =>
      [mesh.material].flat().some((material) => material?.visible) && isMeshHit(mesh, raycaster);
    // One registered object may hold another.
    const seen = new Set<Object3D>([this.root]);
    const enters = (object: Object3D) => {
      const isNew = !seen.has(object);
      seen.add(object);
      return isNew && object.visible;
    };
    return [...this.entries.values()].some(({ object }) => isShown(object) && someMesh(object, enters, isHit));
  }

  /** One that is gone stays where it last was. */
  private measure(name: string, record: Float64Array): void {
    const object = this.entries.get(name)?.object;
    record[HOST_POSE.shown] = Number(object !== undefined && isShown(object));
    if (!object) return;
    refreshWorldMatrix(object);
    matrix.multiplyMatrices(fromScene, object.matrixWorld);
    // A scale of 0, as at the start of an animation, leaves no rotation to read.
    if (!(Math.abs(matrix.determinant()) > 0)) {
      record[HOST_POSE.shown] = 0;
      return;
    }
    matrix.decompose(position, quaternion, scale);
    position.toArray(record, HOST_POSE.pose + POSE.position);
    quaternion.normalize().toArray(record, HOST_POSE.pose + POSE.quaternion);
    scale.toArray(record, HOST_POSE.pose + POSE.scale);
  }

  private surfaceOf(name: string): SurfaceReply {
    const entry = this.entries.get(name);
    if (!entry) {
      const known = listNames(this.entries.keys());
      return `the host has no object "${name}". It has ${known}. Pass it to attach() in "objects", or to app.register().`;
    }
    const meshes = meshesIn(entry.object, this.root);
    if (meshes.some((mesh) => 'isBatchedMesh' in mesh)) {
      return `the host's object "${name}" holds a BatchedMesh, which cannot be read. Register a plain Mesh of its shape.`;
    }
    try {
      const surface = readSurface(entry.object, meshes);
      if (surface.indices.length === 0)
        return `the host's object "${name}" has no triangles. For an anchor, use HostObject.`;
      return surface;
    } catch (thrown) {
      return `the host's object "${name}" cannot be read (${thrown}). Register a plain Mesh of its shape.`;
    }
  }
}

function isShown(object: Object3D): boolean {
  return object.visible && (!object.parent || isShown(object.parent));
}
