import { createWorld } from 'twinloop/game';

// @ts-expect-error Members marked as internal are left out of the typings.
createWorld().engine;
