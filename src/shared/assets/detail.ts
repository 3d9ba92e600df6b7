export const DETAIL_PROXY = 'detail';
export const DEFAULT_PIXEL_ERROR = 1;

/** With `waits`, the renderer holds fences until the levels that it has begun are made. */
export type DetailMessage = [pixelError: number, waits: boolean];
