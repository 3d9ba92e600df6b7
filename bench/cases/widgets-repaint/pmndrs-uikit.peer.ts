import { definePeer } from '../../harness/browser/peer.js';
import { setUpBoard } from '../widgets/uikit-board.js';

definePeer((canvas, size) => setUpBoard(canvas, size, 'background'));
