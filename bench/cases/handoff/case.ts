import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'Bytes handed to another thread, from publish to acknowledgement',
  sizes: [2 ** 10, 2 ** 20, 2 ** 25],
  jsonSize: 2 ** 20,
});
