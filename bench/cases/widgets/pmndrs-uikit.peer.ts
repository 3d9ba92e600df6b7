import { definePeer } from '../../harness/browser/peer.js';
import { setUpBoard } from './uikit-board.js';

definePeer((canvas, size) => setUpBoard(canvas, size, 'label'));
