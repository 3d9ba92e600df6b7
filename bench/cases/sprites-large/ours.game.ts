import { defineOurFountain } from '../fountain/ours.js';
import { LARGE } from './large.js';

defineOurFountain(LARGE);
