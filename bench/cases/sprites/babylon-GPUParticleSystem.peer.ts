import { defineBabylonGpuFountain } from '../fountain/babylon-gpu.js';

defineBabylonGpuFountain();
