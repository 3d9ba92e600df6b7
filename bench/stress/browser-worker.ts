import { expose } from 'comlink';
import { Sides } from './sides.js';

expose(new Sides());
