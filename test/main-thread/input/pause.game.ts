import { button, column, defineGame, Panel, text, widgetInput } from 'twinloop/game';

/** With `own`, the game pauses and resumes itself. Otherwise it asks the page to. */
export default defineGame((world, { own, title }) => {
  const { input } = world;
  const log = [];
  const setPaused = (paused) => (own ? world[paused ? 'pause' : 'resume']() : world.emit('pause', paused));
  const resume = button({ label: 'Resume', onClick: () => setPaused(false) });
  const content = column({ background: '#00f', padding: 4 }, [resume]);
  const menu = world.add(new Panel({ space: 'screen', anchor: [0.5, 0.5], drawSize: 'content', content }));
  menu.visible = false;
  world.onPauseChange((paused) => {
    log.push(paused ? 'paused' : 'resumed');
    menu.visible = paused;
  });
  world.onTick(() => {
    if (input.pointer?.pressed('left')) log.push('fire');
    if (!input.keys.pressed('KeyP')) return;
    input.unlockPointer();
    setPaused(true);
  });
  if (own) {
    world.onPausedInput(() => {
      if (input.keys.pressed('KeyP')) world.resume();
      if (input.keys.pressed('KeyH')) content.insert(0, column({ background: '#f00' }, [text('Help')]));
    });
  }
  if (title) world.pause();
  return {
    state: () => ({ tick: world.tick, paused: world.paused, locked: input.pointerLocked }),
    takeLog: () => log.splice(0),
    locateResume: () => widgetInput(world).locate(resume),
    lock: () => input.lockPointer(),
    lockAndUnlock() {
      input.lockPointer();
      input.unlockPointer();
    },
  };
});
