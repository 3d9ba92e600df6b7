import { defineOurFountain } from '../fountain/ours.js';

defineOurFountain({ gpu: true });
