// Builds the page that shows the games, with source maps by which three.js can be told from the rest.
import config from './vite.config.ts';

export default { ...config, build: { sourcemap: 'hidden', rollupOptions: { input: 'show.html' } } };
