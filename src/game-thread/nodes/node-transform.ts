import { Quaternion, type Vector3 } from 'three';
import { POSE } from '../../shared/pose.js';
import { TrackedRotation } from '../scene/tracked-rotation.js';
import { type TrackedValues, TrackedVector } from '../scene/tracked-vector.js';
import type { SettableValues } from './morph-influences.js';

const turn = new Quaternion();

/** A node's position, rotation or scale. It reads as the pose has it until it is written, and holds from then on. */
class Property implements TrackedValues {
  isSet = false;
  isReading = false;
  private readonly values = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];

  constructor(
    private readonly transform: NodeTransform,
    private readonly offset: number,
    private readonly width: number,
  ) {}

  get local(): number[] {
    const { values, offset, width, transform } = this;
    if (this.isSet) return values;
    const pose = transform.nodes.pose.values;
    for (let at = offset; at < offset + width; at++) values[at] = pose[transform.start + at];
    return values;
  }

  markMoved(): void {
    if (this.isReading) return;
    const { values, offset, width, transform } = this;
    this.isSet = true;
    transform.nodes.moved.add(transform.node);
    for (let at = offset; at < offset + width; at++) transform.nodes.set(transform.start + at, values[at]);
  }
}

// A component's vector and rotation ignore a write that changes nothing. Here it must still hold against the clips.
class NodeVector extends TrackedVector {
  readonly #property: Property;

  constructor(label: 'position' | 'scale', property: Property) {
    super(label, property, POSE[label]);
    this.#property = property;
  }

  override set(x: number, y: number, z?: number): this {
    super.set(x, y, z);
    if (!this.#property.isSet) this.#property.markMoved();
    return this;
  }
}

class NodeRotation extends TrackedRotation {
  readonly #property: Property;

  constructor(property: Property) {
    super(property);
    this.#property = property;
  }

  override _onChangeCallback(): void {
    super._onChangeCallback();
    if (!this.#property.isSet) this.#property.markMoved();
  }
}

/** A node's pose in its parent's space, as three.js objects to read and write. */
export class NodeTransform {
  readonly start: number;
  readonly position: Vector3;
  readonly scale: Vector3;
  private readonly rotation: NodeRotation;
  private readonly properties = {
    position: new Property(this, POSE.position, 3),
    quaternion: new Property(this, POSE.quaternion, 4),
    scale: new Property(this, POSE.scale, 3),
  };

  constructor(
    readonly nodes: SettableValues & { readonly moved: Set<number> },
    readonly node: number,
  ) {
    this.start = node * POSE.stride;
    this.position = new NodeVector('position', this.properties.position);
    this.scale = new NodeVector('scale', this.properties.scale);
    this.rotation = new NodeRotation(this.properties.quaternion);
  }

  /** A quaternion keeps its own numbers, so it is brought up to date here. */
  get quaternion(): TrackedRotation {
    const { rotation } = this;
    const property = this.properties.quaternion;
    if (property.isSet || turn.fromArray(property.local, POSE.quaternion).equals(rotation)) return rotation;
    property.isReading = true;
    rotation.copy(turn);
    property.isReading = false;
    return rotation;
  }

  /** Gives all three back to the clips, or to the rest pose. */
  release(): void {
    const { position, quaternion, scale } = this.properties;
    position.isSet = quaternion.isSet = scale.isSet = false;
    this.nodes.release(this.start, POSE.stride);
  }
}
