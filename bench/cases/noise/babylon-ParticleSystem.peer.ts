import { defineBabylonFountain } from '../fountain/babylon.js';

defineBabylonFountain({ noise: true });
