import { defineQuarksFountain } from '../fountain/quarks.js';
import { LARGE } from './large.js';

defineQuarksFountain(LARGE);
