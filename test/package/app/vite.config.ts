// vite.config.ts
import { twinloop } from 'twinloop/vite';
export default { plugins: [twinloop()] };
