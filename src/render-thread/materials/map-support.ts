// What only the materials of `defineMaterial` need. A game that draws plain lines and particles does not download it.
export { findExcess } from '../backend/shaders/gpu-limits.js';
export { mapSourceOf } from '../backend/shaders/map-source.js';
