import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkSamples, ROOT } from '../../scripts/samples/check.js';
import { samplesOf } from '../../scripts/samples/find.js';

const PAGE = `# A page

~~~ts
world.add(new StaticMesh(model));
world.add(new StaticMesh(model, { colour: 'red' }));
~~~
~~~ts
import { StaticMesh } from 'twinloop/game';
new StaticMesh(boxModel());
~~~
~~~ts
world.service(Group);
~~~
~~~ts
// @ts-nocheck
~~~
~~~ts
(world as any).fly();
~~~
~~~js
world.fly();
~~~
~~~sh
npm test
~~~
~~~ts
skeletalMeshes({ animationIndex: (p) => (p.age.le(0) ? 1 : 0) });
updateModule('mine', (p) => p.kill(p.age.gt(1) && p.size.lt(1)));
~~~
`;

const SOURCE = `/**
 * @example
 * await app.game.moveTo(2);
 * await app.game.moveTo('left');
 */
`;

test('names the page and line of each wrong sample, and lets none opt out', () => {
  const samples = [...samplesOf('docs/a.md', PAGE), ...samplesOf('src/b.ts', SOURCE)];
  expect(checkSamples(samples, join(ROOT, '.cache/wrong-samples'))).toEqual(
    [
      /^docs\/a.md:15: .*@ts-nocheck/,
      /^docs\/a.md:18: .*as any/,
      /^docs\/a.md:20: Mark this block/,
      /^docs\/a.md:12: .*'service' does not exist/,
      /^docs\/a.md:27: .*always return true.*Bool/,
      /^docs\/a.md:28: .*always return true.*Bool/,
      /^docs\/a.md:5: .*'colour'/,
      /^docs\/a.md:9: .*'boxModel'/,
      /^src\/b.ts:4: .*'string' is not assignable/,
    ].map((problem) => expect.stringMatching(problem)),
  );
});
