// What only the materials of `defineMaterial` need. A game that draws plain lines and particles does not download it.
export { findExcess } from './gpu-limits.js';
export { mapSourceOf } from './map-source.js';
