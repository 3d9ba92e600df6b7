import { defineOurCrowd } from './our-crowd.js';

defineOurCrowd('With world.detail.pixelError at 0, it draws every triangle, as the peers do.', 0);
