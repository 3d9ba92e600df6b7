// A worker that starts after its laptop has slept has a clock that is ahead of older threads' by the sleep.
Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + 3600_000 });
