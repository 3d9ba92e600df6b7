import './refusals.js';
import './puppet.game.js';
