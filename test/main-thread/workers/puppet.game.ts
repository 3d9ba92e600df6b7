import { Component, defineGame, transfer } from 'twinloop/game';
import { Box } from '../../fixtures/box.js';
import { sleepAtGate } from './sleep-at-gate.js';

/** Tells its proxy to misbehave, and hears what the proxy saw. */
class Agent extends Component {
  proxy = 'agent';
  orders = [];
  standingOrder;

  order(...order) {
    this.orders.push(order);
    this.markChanged();
  }

  publish(link, fresh) {
    if (fresh && this.standingOrder) link.send(this.standingOrder);
    for (const order of this.orders.splice(0)) link.send(order);
  }
}

function spin(milliseconds) {
  const end = performance.now() + milliseconds;
  while (performance.now() < end);
}

/** A game that does whatever a test asks of it. */
export default defineGame(async (world, data) => {
  if (data?.setUp === 'throw') throw new RangeError('no such level');
  if (data?.setUp === 'hang') await new Promise(() => {});
  if (data?.setUp === 'spin') spin(Infinity);
  if (data?.setUp === 'spinOnceDrawn') {
    addEventListener('message', (event) => event.data.name === 'watch' && spin(Infinity));
  }
  const box = world.add(new Box());
  const agent = world.add(new Agent());
  world.emit('step', 'set-up began');
  await world.fence();
  world.emit('step', 'set-up ended');
  const onNextTick = (action) => {
    const stop = world.onTick(() => {
      stop();
      action();
    });
  };

  return {
    data,
    maths: { add: (a, b) => a + b },
    viewport: () => world.viewport,
    double(buffer) {
      new Uint8Array(buffer)[0] *= 2;
      return transfer(buffer, [buffer]);
    },
    emit: (payload) => world.emit('step', payload),
    emitEveryTick: () => void world.onTick(() => [0, 1].map((part) => world.emit('step', world.tick * 2 + part))),
    paint: (color) => box.paint(color),
    moveTo: (x) => void box.position.setX(x),
    slide: (speed) => void world.onTick((dt) => box.position.setX(box.position.x + speed * dt)),
    order: (...order) => agent.order(...order),
    orderEveryProxy(...order) {
      agent.standingOrder = order;
      agent.order(...order);
    },
    /** The box's place in each frame since the last call. */
    sightings: () =>
      new Promise((resolve) => {
        agent.onReply = resolve;
        agent.order('report', box.link.id);
      }),
    /** Replaces a box and sends `bytes` of commands every tick. */
    churn(bytes) {
      let extra = world.add(new Box());
      world.onTick(() => {
        world.remove(extra);
        extra = world.add(new Box());
        agent.order('ignore', new Uint8Array(bytes));
      });
    },
    sleep: sleepAtGate,
    /** Hangs both workers within one heartbeat. */
    async sleepWithRenderer(gate) {
      agent.order('stall');
      await new Promise((resolve) => setTimeout(resolve, 100));
      sleepAtGate(gate);
    },
    throwNow() {
      throw new TypeError('bad call');
    },
    throwInTick: () =>
      onNextTick(function faultyCallback() {
        box.paint('#00ff00');
        throw new TypeError('bad tick');
      }),
    rejectInTick: () =>
      onNextTick(async function faultyCallback() {
        throw new TypeError('bad promise');
      }),
    never: () => new Promise(() => {}),
    returnFunction: () => () => {},
    close: () => close(),
  };
});
