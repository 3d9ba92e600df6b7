import { defineQuarksFountain } from '../fountain/quarks.js';

defineQuarksFountain({ noise: true });
