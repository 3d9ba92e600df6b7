import { definePlayCanvasFountain } from '../fountain/playcanvas.js';

definePlayCanvasFountain({ perSystem: 100 });
