import type { ComponentLink } from './component-link.js';
import type { World } from './world.js';

/**
 * The game thread's half of anything in a world. It holds the truth, and tells its proxy on the render thread what
 * changed. The built-in features are components too.
 *
 * @example
 * class Beacon extends Component {
 *   readonly proxy = 'beacon';
 *   color = 'red';
 *   paint(color: string) {
 *     this.color = color;
 *     this.markChanged();
 *   }
 *   override publish(link: ComponentLink) {
 *     link.send({ color: this.color });
 *   }
 * }
 */
export abstract class Component {
  /** The name under which the render worker registered this component's proxy. None for one that draws nothing. */
  abstract readonly proxy: string | undefined;
  /** The component's connection to its world, while it is in one. */
  link: ComponentLink | undefined;

  get world(): World | undefined {
    return this.link?.world;
  }

  /** If this throws, whatever it took through `link` is given back and the component is not added. */
  onAdd?(link: ComponentLink): void;

  /** What was taken through `link` is given back after this, with no help. */
  onRemove?(link: ComponentLink): void;

  /** @internal Called once the component is in. For a base class, whose subclasses own `onAdd`. */
  afterAdd?(world: World): void;

  /** @internal Called once the component is out. */
  afterRemove?(world: World): void;

  /** Plain data for the proxy's factory. Called for the first proxy, and again for each one that replaces it. */
  describe?(): unknown;

  /**
   * Writes commands and records, at the end of a tick in which `markChanged` was called. `fresh` says that the proxy
   * has just been made, and has seen no earlier command. Committed records reach a fresh proxy by themselves.
   * If this throws, its commands are dropped, and the next call is for a fresh proxy.
   */
  publish?(link: ComponentLink, fresh: boolean): void;

  /** Gets what the proxy passed to `reply`, between ticks. A world that is stepped by hand has no proxies to reply. */
  onReply?(message: never): void;

  /** Asks for one call of `publish`, however often it is called before that. */
  protected markChanged(): void {
    this.link?.markChanged();
  }
}
