import { createComlinkCourier } from './comlink-courier.js';
import { defineCourier } from './courier.js';

defineCourier((bytes) => createComlinkCourier(bytes, false));
