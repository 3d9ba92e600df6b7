import { defineCase } from '../../harness/case.js';

export default defineCase({ title: 'Thick lines rewritten every tick', sizes: [10_000, 100_000], jsonSize: 100_000 });
