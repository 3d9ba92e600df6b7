import { defineBabylonFountain } from '../fountain/babylon.js';

defineBabylonFountain({ perSystem: 100 });
