import { defineOurCrowd } from './our-crowd.js';

defineOurCrowd({}, 'With the default settings: each character is culled, and may cross-fade.');
