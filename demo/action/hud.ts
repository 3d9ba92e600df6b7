import { button, column, defineMaterial, Panel, progressBar, row, text, type World } from 'twinloop/game';
import { FULL_HEALTH, type Hero, type Weapon } from './hero.js';
import type { Rig } from './rig.js';

export const THEME = { accent: '#e8742c', fontSize: 16 };

const HOLOGRAM = defineMaterial({
  name: 'hologram',
  shading: 'unlit',
  blend: 'additive',
  factories: ['panel'],
  surface: /* glsl */ `
    surface.color *= vec3(0.1, 0.9, 1.4);
    surface.opacity *= 0.85 + 0.15 * sin(surface.uv.y * 70.0 - time * 6.0);`,
});

/** Health, weapons and the task on the screen, and a sign at the gate. Its buttons serve a finger too. */
export function addHud(world: World, rig: Rig, on: { wield(weapon: Weapon): void; openGate(): void }) {
  const health = progressBar({ name: 'Health', value: 1, color: '#6fe08a' });
  const task = text('', { fontWeight: 700, live: true });
  const weapons = (['light', 'heavy'] as const).map((weapon) => ({
    weapon,
    control: button({ label: rig.weapons[weapon].label, grow: 1, onClick: () => on.wield(weapon) }),
  }));
  const pause = button({ label: 'Pause', variant: 'ghost', onClick: () => world.pause() });
  const content = column({ theme: THEME, gap: 10, padding: 12, radius: 10, background: '#10162acc' }, [
    task,
    health,
    row({ gap: 6 }, [...weapons.map(({ control }) => control), pause]),
  ]);
  world.add(new Panel({ space: 'screen', anchor: [0, 0], offset: [12, 56], drawSize: [300, 'content'], content }));

  const dot = column({ radius: 4, background: '#ffffffd0', borderWidth: 1, borderColor: '#00000080' }, []);
  const crosshair = world.add(
    new Panel({ space: 'screen', anchor: [0.5, 0.5], drawSize: [8, 8], interactive: false, content: dot }),
  );

  const frame = { background: '#ffffff30', borderWidth: 4, borderColor: 'white', radius: 24 };
  const open = button({ label: 'E · Open the gate', fontSize: 40, fontWeight: 700, ...frame, onClick: on.openGate });
  const sign = world.add(new Panel({ content: open, drawSize: [540, 110], width: 3.3, arc: -0.9, material: HOLOGRAM }));
  sign.position.set(0, 2.75, 0.9);

  return {
    sign,
    /** Setting what is already set costs nothing, so this runs in every tick. */
    show(hero: Hero, doing: string): void {
      task.text = doing;
      health.value = hero.health / FULL_HEALTH;
      for (const { weapon, control } of weapons)
        control.set({ variant: weapon === hero.weapon ? 'primary' : 'normal' });
      crosshair.visible = world.input.pointerLocked;
    },
  };
}
