import { definePlayCanvasFountain } from '../fountain/playcanvas.js';

definePlayCanvasFountain({}, 'GPU');
