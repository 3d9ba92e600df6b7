import { sprites } from 'twinloop/game';
import { defineOurFountain } from '../fountain/ours.js';

defineOurFountain({}, [sprites({ blend: 'additive', facing: 'velocity' })]);
