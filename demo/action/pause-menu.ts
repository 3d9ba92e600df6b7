import { button, column, Panel, row, slider, text, type World, widgetInput } from 'twinloop/game';
import { THEME } from './hud.js';

/** The game's own pause. The mouse is locked while the game runs, and free while the menu shows. */
export function addPauseMenu(world: World, game: { isOver(): boolean; restart(): void }) {
  const { input } = world;
  const title = text('', { fontSize: 32, fontWeight: 700, textAlign: 'center' });
  const controls = {
    resume: button({ label: 'Resume', variant: 'primary', onClick: () => world.resume() }),
    restart: button({
      label: 'Start again',
      onClick() {
        game.restart();
        world.resume();
      },
    }),
    speed: slider({
      name: 'Game speed',
      min: 0.25,
      max: 1.5,
      step: 0.25,
      value: 1,
      grow: 1,
      onChange: (scale) => (world.timeScale = scale),
    }),
  };
  const theme = { ...THEME, fontSize: 18 };
  const content = column({ theme, gap: 12, padding: 24, radius: 16, background: '#10162af0', borderWidth: 1 }, [
    title,
    controls.resume,
    controls.restart,
    row({ gap: 12, align: 'center' }, [text('Speed'), controls.speed]),
  ]);
  const panel = world.add(
    new Panel({ space: 'screen', anchor: [0.5, 0.5], drawSize: [300, 'content'], order: 1, content }),
  );

  const ui = widgetInput(world);
  const toggled = () => input.keys.pressed('KeyP') || input.gamepads.some((pad) => pad.pressed('start'));
  let wasLocked = false;

  function show(paused: boolean): void {
    title.text = game.isOver() ? 'Defeated' : 'Paused';
    controls.resume.set({ visible: !game.isOver() });
    panel.visible = paused;
    wasLocked = false;
    if (paused) input.unlockPointer();
    else input.lockPointer();
  }
  // A page that has been clicked grants a lock at once, so none is asked for until the player starts.
  if (world.paused) show(true);
  else panel.visible = false;
  world.onPauseChange(show);

  world.onTick(() => {
    if (input.pointer?.kind === 'mouse' && input.pointer.pressed('left')) input.lockPointer();
    // Escape ends the lock, and the browser may keep the key to itself.
    const lostLock = wasLocked && !input.pointerLocked;
    wasLocked = input.pointerLocked;
    if (lostLock || toggled() || input.keys.pressed('Escape')) world.pause();
  });
  world.onPausedInput(() => {
    if (toggled() && !game.isOver()) world.resume();
    for (const pad of input.gamepads) {
      if (pad.pressed('down')) ui.focusNext();
      if (pad.pressed('up')) ui.focusPrevious();
      if (pad.pressed('left')) ui.pressKey('ArrowLeft');
      if (pad.pressed('right')) ui.pressKey('ArrowRight');
      if (pad.pressed('south')) ui.pressKey('Enter');
    }
  });
  return { panel, controls };
}
