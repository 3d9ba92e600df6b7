import { Pane } from 'tweakpane';
import type { Path } from './controls.js';
import type { Outline, Place } from './outline.js';

const MOST_PARTICLES = 200_000;

export interface PaneActions {
  edit(emitter: number, place: Place, path: Path, input: unknown): void;
  resize(emitter: number, capacity: number): void;
  solo(emitter: number | undefined): void;
}

/** A tab for each emitter, with a folder for each of its modules and renderers. */
export function createPane(container: HTMLElement, outlines: readonly Outline[], actions: PaneActions): Pane {
  const pane = new Pane({ container, title: 'Emitters' });
  const options = [{ text: 'none', value: -1 }, ...outlines.map(({ name }, value) => ({ text: name, value }))];
  pane
    .addBinding({ solo: -1 }, 'solo', { options })
    .on('change', ({ value }) => actions.solo(value < 0 ? undefined : value));

  const { pages } = pane.addTab({ pages: outlines.map(({ name }) => ({ title: name })) });
  for (const [emitter, { capacity, modules }] of outlines.entries()) {
    pages[emitter]
      .addBinding({ capacity }, 'capacity', { min: 0, max: MOST_PARTICLES, step: 1 })
      .on('change', ({ value }) => actions.resize(emitter, value));
    for (const { name, place, controls } of modules) {
      const folder = pages[emitter].addFolder({ title: `${place.stage}: ${name}`, expanded: place.stage === 'spawn' });
      for (const { label, path, value, parameters } of controls) {
        folder
          .addBinding({ value }, 'value', { label, ...parameters })
          .on('change', (event) => actions.edit(emitter, place, path, event.value));
      }
    }
  }
  return pane;
}
