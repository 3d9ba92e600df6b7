import { defineOurTerrain } from './our-terrain.js';

defineOurTerrain({ undoLimit: 2 ** 24 });
