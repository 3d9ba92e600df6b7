import { defineCourier } from './courier.js';
import { createRingCourier } from './ring-courier.js';

defineCourier((bytes) => createRingCourier(bytes, false));
