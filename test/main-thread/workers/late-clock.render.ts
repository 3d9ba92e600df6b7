import './late-clock.js';
import './puppet.render.js';
