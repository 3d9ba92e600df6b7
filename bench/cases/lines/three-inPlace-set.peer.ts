import { defineInPlace } from './three-lines.js';

defineInPlace('one copy, with no check and no new bounds', (buffer, positions) => buffer.set(positions));
