import { invalid } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { Component } from './component.js';
import { ComponentLink } from './component-link.js';
import type { Engine } from './engine.js';
import { IdPool } from './handoff/id-pool.js';

/** The components of a world. */
export class ComponentRegistry {
  readonly ids = new IdPool();
  readonly links = new Map<number, ComponentLink>();
  private readonly shared = new Map<unknown, ComponentLink>();

  constructor(private readonly engine: Engine) {}

  add(component: Component): ComponentLink {
    if (!(component instanceof Component)) throw invalid('what is added to a world', 'a component', component);
    if (component.link) {
      throw new TwinloopError('INVALID_STATE', `this ${component.constructor.name} is in a world. Remove it first.`);
    }
    const link = new ComponentLink(this.engine, component, this.ids.take());
    component.link = link;
    try {
      component.onAdd?.(link);
    } catch (error) {
      component.link = undefined;
      link.close();
      throw error;
    }
    this.links.set(link.id, link);
    link.markChanged();
    component.afterAdd?.(this.engine.world);
    return link;
  }

  remove(component: Component): void {
    if (!(component instanceof Component)) throw invalid('what is removed from a world', 'a component', component);
    const { link } = component;
    if (link?.sharing?.users) {
      throw new TwinloopError('INVALID_STATE', `this ${component.constructor.name} is in use by other components.`);
    }
    if (link?.world !== this.engine.world || !this.links.delete(link.id)) return;
    try {
      component.onRemove?.(link);
    } finally {
      component.link = undefined;
      link.close();
      component.afterRemove?.(this.engine.world);
    }
  }

  reply(id: number, message: unknown): void {
    this.links.get(id)?.component.onReply?.(message as never);
  }

  share(key: unknown, create: () => Component): ComponentLink {
    const link = this.shared.get(key) ?? this.add(create());
    this.shared.set(key, link);
    link.sharing ??= { key, users: 0 };
    link.sharing.users++;
    return link;
  }

  unshare(link: ComponentLink): void {
    if (!link.sharing || --link.sharing.users > 0) return;
    this.shared.delete(link.sharing.key);
    this.remove(link.component);
  }
}
