import { definePeer } from '../../harness/browser/peer.js';
import { drawField } from './three-field.js';

definePeer((canvas, size) => drawField(canvas, size));
