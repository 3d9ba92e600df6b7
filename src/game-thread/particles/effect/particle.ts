import { invalid } from '../../../shared/check.js';
import { floatToBits, type Node } from '../../kernels/expression/node.js';
import {
  Bool,
  constant,
  type Float,
  fromNodes,
  Int,
  int,
  type Numeric,
  type Plain,
  type Vec3,
  type Vec4,
} from '../../kernels/expression/values.js';
import { ATTRIBUTES, Attribute, ID, NEWBORN } from './attributes.js';
import { type ColorInput, type InputFor, resolve, rgba } from './inputs.js';

/** An attribute's value at this point of the tick. */
export type Variable<Value extends Numeric> = Value & { assign(value: InputFor<Value>): void };

/** @internal Where a particle's attributes come from, and who keeps track of their use. */
export interface AttributeSource {
  load(attribute: Attribute): readonly Node[];
  varies(attribute: Attribute): boolean;
  roundingError(attribute: Attribute, word: Node): Node | undefined;
  note(attribute: Attribute, how: 'read' | 'written'): void;
}

/** The particle as a module sees it. Reading builds an expression; nothing is computed until the kernel runs. */
export class Particle {
  /** @internal What has been assigned so far. */
  values = new Map<Attribute, readonly Node[]>();
  /** @internal */
  killed = new Bool(int(0).word);

  /** @internal */
  constructor(private readonly source: AttributeSource) {}

  get<Value extends Numeric>(attribute: Attribute<Value>): Variable<Value> {
    if (!(attribute instanceof Attribute)) throw invalid('an attribute', 'made by attribute()', attribute);
    const { source } = this;
    source.note(attribute, 'read');
    const current = () => {
      const nodes = this.values.get(attribute) ?? source.load(attribute);
      if (!source.varies(attribute)) return nodes;
      return nodes.map(
        (word, value): Node => ({
          op: 'attribute',
          args: [word],
          value,
          owner: attribute,
          roundingError: word.roundingError ?? source.roundingError(attribute, word),
        }),
      );
    };
    const variable = fromNodes(current());
    const assign = (value: unknown) => {
      const isColor = (attribute as Attribute) === ATTRIBUTES.color;
      const given = isColor
        ? rgba(value as ColorInput)
        : resolve(`the value for ${attribute.name}`, value, attribute.initial.length);
      this.values.set(attribute, given.nodes);
      source.note(attribute, 'written');
      variable.nodes = current();
    };
    return Object.assign(variable, { assign }) as Variable<Value>;
  }

  /** What an attribute, or an expression over attributes, was at the end of the last tick, or at birth. */
  previous<Value extends Numeric>(value: Attribute<Value> | Value): Plain<Value> {
    const rewound = new Map<Node, Node>();
    const rewind = (word: Node): Node => {
      if (word.op === 'attribute')
        return word.owner === ID ? word : this.get((word.owner as Attribute).previous).nodes[word.value];
      if (word.args.length === 0) return word;
      if (!rewound.has(word)) rewound.set(word, { ...word, args: word.args.map(rewind) });
      return rewound.get(word) as Node;
    };
    return fromNodes((value instanceof Attribute ? this.get(value) : value).nodes.map(rewind)) as Plain<Value>;
  }

  /** Ends the particle's life in this tick, where `condition` holds. */
  kill(condition: Bool): void {
    this.killed = this.killed.or(condition);
  }

  /** Counts an emitter's births from 0. */
  get id(): Int {
    return new Int(this.get(ID).nodes[0]);
  }

  get newborn(): Bool {
    return this.get(NEWBORN).gt(constant(0));
  }

  /** From 0 at birth to 1 at death. It stays 0 for a particle that lives for ever. */
  get progress(): Float {
    // The dying are past 1. Positive floats compare as their bits do, in one instruction.
    return this.age.div(this.lifetime).bits().min(floatToBits(1)).max(0).asFloat();
  }

  get speed(): Float {
    return this.velocity.length();
  }

  /** The size to draw. */
  get currentSize(): Float {
    return this.size.mul(this.sizeFactor);
  }

  /** The colour to draw. */
  get currentColor(): Vec4 {
    return this.color.mul(this.colorFactor);
  }

  static {
    for (const [name, attribute] of Object.entries<Attribute>(ATTRIBUTES)) {
      Object.defineProperty(Particle.prototype, name, {
        get(this: Particle) {
          return this.get(attribute);
        },
      });
    }
  }

  declare readonly position: Variable<Vec3>;
  declare readonly velocity: Variable<Vec3>;
  declare readonly age: Variable<Float>;
  declare readonly lifetime: Variable<Float>;
  declare readonly size: Variable<Float>;
  declare readonly color: Variable<Vec4>;
  declare readonly rotation: Variable<Float>;
  declare readonly orientation: Variable<Vec4>;
  declare readonly scale: Variable<Vec3>;
  declare readonly frame: Variable<Float>;
  declare readonly dynamic: Variable<Vec4>;
  declare readonly sizeFactor: Variable<Float>;
  declare readonly colorFactor: Variable<Vec4>;
  declare readonly hitNormal: Variable<Vec3>;
}
