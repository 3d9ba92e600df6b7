import { defineRenderer } from 'twinloop/render';

let passes = 0;
const { drawArrays } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.drawArrays = function (...args) {
  passes++;
  drawArrays.apply(this, args);
};

addEventListener('message', ({ data, ports }) => {
  if (data === 'crash') setTimeout(() => JSON.parse('{'));
  if (data === 'count') ports[0].postMessage(passes);
  if (data !== 'stall') return;
  passes = 0;
  ports[0].postMessage('stalled');
  for (const end = performance.now() + 700; performance.now() < end; );
});

defineRenderer();
