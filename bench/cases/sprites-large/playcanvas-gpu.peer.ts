import { definePlayCanvasFountain } from '../fountain/playcanvas.js';
import { LARGE } from './large.js';

definePlayCanvasFountain(LARGE, 'GPU');
