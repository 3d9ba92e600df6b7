import { ribbons } from 'twinloop/game';
import { defineOurFountain } from '../fountain/ours.js';

defineOurFountain({}, [ribbons({ blend: 'additive' })]);
