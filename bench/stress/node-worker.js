// Plain JavaScript, because a Node worker does not inherit its parent's TypeScript loader.
import { parentPort, workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { register } from 'tsx/esm/api';

register();
if (workerData) await import(workerData);
const { Sides } = await import('./sides.js');
if (parentPort) expose(new Sides(), nodeEndpoint(parentPort));
