import { trails } from 'twinloop/game';
import { defineOurFountain } from '../fountain/ours.js';

defineOurFountain({}, [trails({ blend: 'additive' })]);
