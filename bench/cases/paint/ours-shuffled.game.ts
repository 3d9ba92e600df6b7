import { defineOurTerrain } from './our-terrain.js';

defineOurTerrain({ shuffled: true });
