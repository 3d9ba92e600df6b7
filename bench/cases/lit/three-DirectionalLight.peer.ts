import { DirectionalLight } from 'three';
import { castShadow } from '../../peers/three.js';
import { FLOOR } from './room.js';
import { defineThreeRoom } from './three-room.js';

defineThreeRoom(
  DirectionalLight,
  (renderer, sun) => castShadow(renderer, sun, [0, 0, 0], FLOOR.size / 2),
  'One shadow map, fitted by hand to the floor.',
);
