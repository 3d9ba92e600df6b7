import { expect, test, vi } from 'vitest';
import { connectedPair, Note, nextTask, track } from '../../fixtures/handoff-pair.js';

const addNote = (pair, proxy) => pair.world.add(Object.assign(new Note(), { proxy }));

function download() {
  const source = {};
  const promise = new Promise((resolve, reject) => Object.assign(source, { resolve, reject }));
  return Object.assign(source, { load: () => promise });
}

test('blends by the shared clock within 0 and 1, and shows a still publication as it is', () => {
  const { engine, mirror } = connectedPair({ tickRate: 10 });
  engine.simulate();
  engine.publish(1000, 100);
  mirror.receive();
  const frameAt = (time) => {
    mirror.update(time);
    return [mirror.frame.blend, +mirror.frame.time.toFixed(6)];
  };
  expect([900, 1025, 5000].map(frameAt)).toEqual([
    [0, 0.1],
    [0.25, 0.125],
    [1, 0.2],
  ]);
  engine.publish();
  mirror.receive();
  expect(frameAt(1025)).toEqual([1, 0.2]);
});

test('updates a proxy while it asks for it, and not at rest', () => {
  const update = vi.fn().mockReturnValueOnce(true).mockReturnValue(false);
  const pair = connectedPair({ registry: { moving: () => ({ update, dispose() {} }) } });
  const note = addNote(pair, 'moving');
  for (let cycle = 0; cycle < 5; cycle++) pair.cycle();
  expect(update).toHaveBeenCalledTimes(2);
  note.count(1);
  for (let cycle = 0; cycle < 5; cycle++) pair.cycle();
  expect(update).toHaveBeenCalledTimes(3);
});

test('reports an unknown proxy and one that throws, and goes on with the others', () => {
  const dispose = vi.fn();
  const pair = connectedPair({ registry: { broken: () => ({ message: () => JSON.parse('{'), dispose }) } });
  const notes = ['constructor', 'broken', 'note'].map((proxy) => addNote(pair, proxy));
  for (const word of ['one', 'two']) {
    for (const note of notes) note.say(word);
    pair.cycle();
  }
  expect(pair.errors).toEqual([
    expect.stringMatching(/^UNKNOWN_PROXY.*"constructor".*broken, camera, note/),
    expect.stringMatching(/^PROXY_FAILED: proxy "broken"/),
  ]);
  expect(dispose).toHaveBeenCalledOnce();
  expect(pair.wordsOf(notes[2])).toEqual(['one', 'two']);
});

test('keeps the commands of proxies whose code is loading until the last download ends', async () => {
  const registry = { first: download(), second: download() };
  const pair = connectedPair({ registry });
  const notes = [addNote(pair, 'note'), addNote(pair, 'first')];
  const fence = track(pair.world.fence());
  const talk = async () => {
    for (let cycle = 0; cycle < 30; cycle++) {
      for (const note of notes) note.say(pair.world.tick);
      for (const note of notes) note.count(pair.world.tick);
      pair.cycle();
    }
    await nextTask();
  };
  await talk();
  notes.push(addNote(pair, 'second'));
  await talk();
  registry.first.resolve(pair.createNoteProxy);
  await nextTask();
  notes.push(addNote(pair, 'first'));
  await talk();
  expect([pair.wordsOf(notes[0]), fence.done]).toEqual([notes[0].words, false]);

  registry.second.resolve(pair.createNoteProxy);
  await nextTask();
  const held = [...pair.proxies.values()].map((proxy) => [proxy.words, proxy.number()]);
  expect(held).toEqual(notes.map(({ words, number }) => [words, number]));
  await talk();
  expect([pair.errors, fence.done]).toEqual([[], true]);
});

test('reports a failed download and failed work, and lets fences through', async () => {
  const lazy = download();
  const working = (context) => {
    context.hold(Promise.reject(new Error('no image')));
    return { dispose() {} };
  };
  const pair = connectedPair({ registry: { lazy, working } });
  for (const proxy of ['lazy', 'working']) addNote(pair, proxy);
  const fence = track(pair.world.fence());
  pair.cycle();
  lazy.reject(new Error('offline'));
  await nextTask();
  pair.cycle();
  await nextTask();
  expect(pair.errors.sort()).toEqual([expect.stringContaining('no image'), expect.stringContaining('offline')]);
  expect(fence.done).toBe(true);
});

test("carries a proxy's reply to its component, and drops one for a component that is gone", () => {
  const pair = connectedPair();
  const note = Object.assign(addNote(pair, 'note'), { onReply: vi.fn() });
  const { id } = note.link;
  pair.mirror.context.reply(id, 'ready');
  pair.world.remove(note);
  pair.mirror.context.reply(id, 'late');
  expect(note.onReply.mock.calls).toEqual([['ready']]);
});
