import { defineBabylonGpuFountain } from '../fountain/babylon-gpu.js';
import { LARGE } from './large.js';

defineBabylonGpuFountain(LARGE);
