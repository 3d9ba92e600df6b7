import './render-probe.js';
import { defineRenderer } from 'twinloop/render';

defineRenderer();
