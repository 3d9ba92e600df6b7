/** When the display refreshes: at `time` on the shared clock, and every `period` milliseconds before and after. */
export interface DisplayRefresh {
  time: number;
  period: number;
}

/** Chromium names WebKit too, but stays at version 537. */
export const isWebKit = () => navigator.userAgent.includes('AppleWebKit/6');
