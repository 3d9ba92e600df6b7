import { boxModel, meshes } from 'twinloop/game';
import { defineOurFountain } from '../fountain/ours.js';

defineOurFountain({}, [meshes({ model: boxModel(), castShadow: false })]);
