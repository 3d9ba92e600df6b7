import { defineOurFountain } from '../fountain/ours.js';

defineOurFountain({ noise: true, gpu: true });
