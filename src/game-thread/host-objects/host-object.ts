import { checkText } from '../../shared/check.js';
import type { ComponentLink } from '../core/component-link.js';
import { Group } from '../scene/scene-component.js';
import { followHost } from './host-pose.js';

/**
 * An anchor that goes wherever the host's object of that name does. It is hidden, and so are its children, while the
 * host has no such object or hides it.
 *
 * @example
 * world.add(new HostObject('torch')).add(new ParticleSystem([flame]));
 */
export class HostObject extends Group {
  override readonly name: string;

  constructor(name: string) {
    super();
    this.name = checkText("the name of a host's object", name);
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    followHost(link, this.name, this);
  }
}
