import { defineRenderer } from 'twinloop/render';
import { TILE_PROXIES } from './tile-proxies.js';

defineRenderer({ proxies: TILE_PROXIES });
