import { TwinloopError } from '../../../shared/errors.js';
import { rewriter, simplifier } from '../../kernels/compiler/passes.js';
import { floatToBits, isKnown, type Node, node } from '../../kernels/expression/node.js';
import { BLOCK } from '../effect/emitter-block.js';
import type { Parameter, Uniform } from '../effect/uniforms.js';

/** Gives a word of the emitter's block to each uniform, cursor and constant that its kernels need. */
export class BlockLayout {
  /** What a new block holds. */
  readonly words: number[] = Array(BLOCK.stride).fill(0);
  readonly uniforms = new Map<Uniform, number>();
  readonly parameters = new Map<string, { parameter: Parameter; word: number }>();
  private readonly named = new Map<string, number>();
  private readonly simplify = simplifier();

  private readonly number = rewriter((original) => {
    if (original.op === 'attribute') return original.args[0];
    return original.owner ? node('uniform', [], this.wordOf(original.owner as Uniform) + original.value) : original;
  });

  // Numbers move to the block, so that effects which differ only in numbers share their code.
  private readonly pool = rewriter((original) =>
    isKnown(original) ? node('uniform', [], this.append([original.value])) : original,
  );

  /** The graph with its uniforms numbered, folded and shared. */
  optimise(root: Node): Node {
    return this.simplify(this.number(root));
  }

  /** The graph as a kernel gets it. */
  lower(root: Node): Node {
    return this.pool(this.optimise(root));
  }

  /** The word of that name, the same for every kernel. */
  word(name: string): number {
    const word = this.named.get(name) ?? this.append([0]);
    this.named.set(name, word);
    return word;
  }

  private wordOf(uniform: Uniform): number {
    if ('initial' in uniform) return this.parameterWord(uniform as Parameter);
    const word = this.uniforms.get(uniform) ?? this.append(Array(uniform.width).fill(0));
    this.uniforms.set(uniform, word);
    return word;
  }

  private parameterWord(parameter: Parameter): number {
    const known = this.parameters.get(parameter.name) ?? {
      parameter,
      word: this.append(parameter.initial.map(floatToBits)),
    };
    this.parameters.set(parameter.name, known);
    if (known.parameter.initial.join() === parameter.initial.join()) return known.word;
    const values = `[${known.parameter.initial}] and [${parameter.initial}]`;
    throw new TwinloopError('INVALID_ARGUMENT', `parameter "${parameter.name}" has two starting values, ${values}.`);
  }

  private append(words: number[]): number {
    return this.words.push(...words) - words.length;
  }
}
