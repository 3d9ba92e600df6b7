import { defineCase } from '../../harness/case.js';

export default defineCase({
  title: 'A screen full of standard material under this many lights, with one box moving over it',
  sizes: [1, 4, 8],
  jsonSize: 4,
  variants: ['plain', 'shadow'],
});
