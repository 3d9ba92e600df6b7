import { definePeer } from '../../harness/browser/peer.js';
import { createThreeScene } from './three-scene.js';

definePeer((canvas, size) => createThreeScene(canvas, size).workload);
