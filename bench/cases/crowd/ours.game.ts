import { defineOurCrowd } from './our-crowd.js';

defineOurCrowd(
  { culling: false, crossFade: 0 },
  'Culling and cross-fades are off, as the peers have none. It also assigns a pool, and blends frames and ticks.',
);
