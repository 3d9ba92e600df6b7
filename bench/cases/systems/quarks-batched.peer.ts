import { defineQuarksFountain } from '../fountain/quarks.js';

defineQuarksFountain({ perSystem: 100 });
