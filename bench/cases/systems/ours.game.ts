import { defineOurFountain } from '../fountain/ours.js';

defineOurFountain({ perSystem: 100 });
