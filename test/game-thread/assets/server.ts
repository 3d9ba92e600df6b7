import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** Serves `files` on this machine for one test. Each is a body, or a function that answers by itself. */
export async function serve(files) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url.slice(1));
    requests.push(path);
    const file = files[path];
    if (typeof file === 'function') return file(response);
    response.writeHead(file === undefined ? 404 : 200, { 'Content-Length': Buffer.byteLength(file ?? '') }).end(file);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { base: `http://127.0.0.1:${server.address().port}/`, requests };
}
