import { defineLayout } from '../../../src/shared/layout.js';

export const PARCEL_PROXY = 'parcel';

/** Counts of payloads, each on a cache line of its own. */
export const SIGNAL = defineLayout({ published: 16, checked: 16, whole: 16 });
