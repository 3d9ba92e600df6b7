// Builds the page that shows the games, with three in files of its own so that the rest can be weighed.
import config from './vite.config.ts';

const output = { codeSplitting: { groups: [{ name: 'three', test: /node_modules[\\/]three[\\/]build/ }] } };

export default {
  ...config,
  build: { rolldownOptions: { input: 'show.html', output } },
  worker: { rolldownOptions: { output } },
};
