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

test('asks for no frame while work is held, and for one when it ends', async () => {
  const work = download();
  const working = (context) => {
    context.hold(work.load());
    return { dispose() {} };
  };
  const pair = connectedPair({ registry: { working } });
  addNote(pair, 'working');
  pair.cycle();
  const nextFrames = () => [0, 0, 0].map((time) => pair.mirror.update(time));
  expect(nextFrames()).toEqual([false, false, false]);
  work.resolve();
  await nextTask();
  expect(nextFrames()).toEqual([true, false, false]);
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

/** A pair whose proxies note their context, and their disposal in `disposed`. */
function watchedPair(registry = {}) {
  const contexts = {};
  const disposed = [];
  const watched = (name, fields) => (context) => {
    contexts[name] = context;
    return { name, dispose: () => disposed.push(name), ...fields };
  };
  const proxies = { a: watched('a'), b: watched('b'), image: watched('image', { resource: true }) };
  return Object.assign(connectedPair({ registry: { ...proxies, ...registry } }), { contexts, disposed, watched });
}

function remove(pair, ...notes) {
  for (const note of notes) pair.world.remove(note);
  pair.cycle();
}

test('keeps a used proxy until its last user releases it or is disposed', () => {
  const pair = watchedPair();
  const [image, a] = ['image', 'a', 'b'].map((name) => addNote(pair, name));
  const { id } = image.link;
  pair.cycle();
  const { contexts, disposed } = pair;
  const proxy = contexts.a.use(id);
  contexts.b.use(id);
  contexts.b.use(proxy);
  remove(pair, image, a);
  contexts.b.release(proxy);
  expect([disposed, contexts.b.find(id)]).toEqual([['a'], proxy]);
  contexts.b.release(proxy);
  expect([disposed, contexts.b.find(id)]).toEqual([['a', 'image'], undefined]);
});

test('disposes a shared value with its last user, and a service with the renderer', () => {
  const pair = watchedPair();
  const [a, b] = ['a', 'b'].map((name) => addNote(pair, name));
  pair.cycle();
  const { contexts, disposed, watched } = pair;
  const inner = watched('inner');
  const outer = (context, key) => watched(key, { inner: context.shared(inner) })(context);
  contexts.a.service(watched('service'));
  expect(contexts.a.shared(outer, 'both')).toBe(contexts.b.shared(outer, 'both'));
  contexts.a.shared(outer, 'own');
  remove(pair, a);
  expect(disposed.splice(0)).toEqual(['a', 'own']);
  remove(pair, b);
  expect(disposed.splice(0)).toEqual(['b', 'both', 'inner']);
  pair.mirror.dispose();
  expect(disposed).toEqual(['service']);
});

test('lets go of what a factory took before it threw', () => {
  const dispose = vi.fn();
  const broken = (context) => context.shared(() => ({ dispose })).missing();
  const pair = watchedPair({ broken });
  addNote(pair, 'broken');
  pair.cycle();
  expect(dispose).toHaveBeenCalledOnce();
});

test('a loading proxy finds what was removed meanwhile, while what is drawn goes at once', async () => {
  const registry = { user: download(), lazyImage: download(), unwanted: download() };
  const pair = watchedPair(registry);
  const removed = ['image', 'lazyImage', 'unwanted', 'a'].map((name) => addNote(pair, name));
  const ids = removed.slice(0, 2).map(({ link }) => link.id);
  addNote(pair, 'user');
  pair.cycle();
  remove(pair, ...removed);
  expect(pair.disposed.splice(0)).toEqual(['a']);
  let found = [];
  for (const name of ['lazyImage', 'unwanted']) registry[name].resolve(pair.watched(name));
  registry.user.resolve((context) => {
    found = ids.map((id) => context.find(id).name);
    return { dispose() {} };
  });
  await nextTask();
  expect([found, pair.disposed.sort(), pair.errors]).toEqual([['image', 'lazyImage'], found, []]);
});
