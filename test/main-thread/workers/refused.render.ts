import './refusals.js';
import './puppet.render.js';
