import { invalid } from '../../../shared/check.js';
import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import { type Node, node } from '../../kernels/expression/node.js';
import { Float, fromNodes, Int } from '../../kernels/expression/values.js';
import { type ColorLike, toRgba } from '../../values/color.js';
import { toTuple, type VectorLike } from '../../values/vector.js';
import { refuseExtra } from './arguments.js';
import { Variation } from './inputs.js';

/** Words of an emitter's block that something outside the kernel sets. */
export class Uniform {
  /** @internal */
  constructor(readonly width: number) {}

  /** @internal */
  get nodes(): Node[] {
    return Array.from({ length: this.width }, (_, value) => ({ op: 'uniform', args: [], value, owner: this }));
  }

  /** @internal Its word in a world, if that is all that it depends on. */
  valueIn?(link: ComponentLink): number;
}

/** A word that each instance of a renderer sets for itself, with `emitter.setUniform`. */
export class IntUniform extends Uniform {
  get value(): Int {
    return new Int(this.nodes[0]);
  }
}

export function intUniform(): IntUniform {
  return new IntUniform(1);
}

/** @internal */
export class Parameter extends Uniform {
  readonly initial: readonly number[];
  /** What the options that it is given for ask of each new value. */
  readonly checks = new Set<(name: string, value: unknown) => void>();
  private readonly isColor: boolean;

  constructor(
    readonly name: string,
    initial: unknown,
  ) {
    const isColor = typeof initial === 'string' || 'r' in Object(initial);
    super(isColor ? 4 : typeof initial === 'number' ? 1 : (initial as number[])?.length === 4 ? 4 : 3);
    this.isColor = isColor;
    this.initial = this.read(initial);
  }

  /** Checks a value, and gives its components. */
  read(value: unknown): readonly number[] {
    const name = `parameter "${this.name}"`;
    for (const check of this.checks) check(name, value);
    if (this.isColor) return toRgba(name, value as ColorLike);
    if (this.width === 3) return toTuple(name, value as VectorLike);
    const components = [value].flat();
    if (components.length === this.width && components.every(Number.isFinite)) return components as number[];
    throw invalid(name, this.width === 1 ? 'a finite number' : 'four finite numbers', value);
  }
}

/**
 * A value that `system.setParameter(name, value)` changes while particles live, with no compile. Its starting value
 * gives its type: a number, a vector, four numbers or a colour.
 */
export function parameter<Key extends number | VectorLike | ColorLike>(
  name: string,
  initial: Key,
  ...extra: []
): Variation<Key> {
  refuseExtra('parameter', extra);
  if (typeof name !== 'string') throw invalid("a parameter's name", 'a string', name);
  const { nodes, checks } = new Parameter(name, initial);
  return new Variation(
    'parameter',
    [initial],
    (read) => read(fromNodes(nodes)),
    ([first]) => parameter<Key>(name, first),
    checks,
  );
}

/** Numbers that a kernel looks up by index. Every system in a world that uses a table shares one copy of it. */
export class Table extends Uniform {
  /** @internal */
  readonly values: Float32Array;

  constructor(values: ArrayLike<number>) {
    super(1);
    if (!(values?.length > 0)) throw invalid("a table's values", 'an array of at least one number', values);
    this.values = Float32Array.from(values);
  }

  /** An index past either end gives the value at that end. */
  at(index: Int): Float {
    const address = index
      .max(0)
      .min(new Int(node('number', [], this.values.length - 1)))
      .shl(2)
      .add(new Int(this.nodes[0]));
    return new Float([node('load', [address.word])]);
  }

  /** @internal */
  override valueIn(link: ComponentLink): number {
    return link.use(this, () => new TableCopy(this.values)).pointer;
  }
}

class TableCopy extends Component {
  readonly proxy = undefined;
  pointer = 0;

  constructor(private readonly values: Float32Array) {
    super();
  }

  override onAdd(link: ComponentLink): void {
    this.pointer = link.reserve(this.values.byteLength, "a particle module's table");
    link.heap.f32.set(this.values, this.pointer / 4);
  }
}
