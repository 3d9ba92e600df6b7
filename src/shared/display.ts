/** When the display refreshes: at `time` on the shared clock, and every `period` milliseconds before and after. */
export interface DisplayRefresh {
  time: number;
  period: number;
}
