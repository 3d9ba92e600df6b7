import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'The longest frame when unseen shader variants come into view',
  sizes: [50],
  jsonSize: 50,
  statistic: 'max',
  // Enough for `ours-cold` to get through its queue.
  frames: 160,
  timeDrain: true,
});
