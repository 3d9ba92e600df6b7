import './tiles.render.js';

globalThis.faults = [];

function fail(name) {
  globalThis.faults.push(name);
  throw new DOMException('', name);
}

const { open } = IDBFactory.prototype;
IDBFactory.prototype.open = function (...args) {
  return globalThis.faults.length === 0 ? fail('SecurityError') : open.apply(this, args);
};
IDBObjectStore.prototype.put = () => fail('QuotaExceededError');
