import { defineQuarksFountain } from '../fountain/quarks.js';

defineQuarksFountain();
