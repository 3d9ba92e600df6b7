import { defineRenderer } from 'twinloop/render';

OffscreenCanvas.prototype.getContext = () => null;
defineRenderer();
