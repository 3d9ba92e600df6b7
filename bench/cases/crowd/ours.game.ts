import { defineOurCrowd } from './our-crowd.js';

defineOurCrowd('It also culls each character, assigns a pool, may cross-fade, and blends frames and ticks.');
