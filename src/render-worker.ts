import { defineRenderer } from './render-thread/render-host.js';

defineRenderer();
