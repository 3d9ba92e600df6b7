import { PANEL_SET_PROXY, type PanelSetDescription } from '../../../shared/widgets/panel.js';
import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import { defineMaterial } from '../../materials/index.js';
import { useMaterial } from '../../materials/use.js';

/** What all of a world's panels share. Tint, sides and blending travel with each panel, so they compile nothing. */
export class PanelSet extends Component {
  readonly proxy = PANEL_SET_PROXY;
  private materials!: PanelSetDescription;

  override onAdd(link: ComponentLink): void {
    const solid = defineMaterial({ name: 'panel', shading: 'unlit', twoSided: true, toneMapped: false, fog: false });
    const blended = solid.instance({ blend: 'transparent' });
    this.materials = {
      solid: useMaterial(link, solid).id,
      blended: useMaterial(link, blended).id,
      depth: useMaterial(link, blended.instance({ depthWrite: true })).id,
      screen: useMaterial(link, blended.instance({ depthTest: false })).id,
    };
  }

  override describe(): PanelSetDescription {
    return this.materials;
  }
}
