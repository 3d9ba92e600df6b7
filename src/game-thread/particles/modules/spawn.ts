import { invalid, NOT_NEGATIVE } from '../../../shared/check.js';
import { node } from '../../kernels/expression/node.js';
import { Float, type Int, Vec3, Vec4 } from '../../kernels/expression/values.js';
import { choiceProperty, configure, customProperty, numberProperty } from '../../values/schema.js';
import { refuseExtra, withOptions } from '../effect/arguments.js';
import { BLOCK, EVENT, EVENT_KINDS, type EventKind } from '../effect/emitter-block.js';
import type { FloatInput } from '../effect/inputs.js';
import type { SpawnModule, SpawnSpan } from '../effect/module.js';
import { blockFloat, blockInt, type SourceEvent } from '../effect/module-context.js';
import { floatProperty } from '../effect/properties.js';
import { BIRTH_TOLERANCE, TIME_TOLERANCE } from '../effect/timeline.js';
import type { EventSource, RunningEmitter } from '../runtime/running-emitter.js';

/** Births at an even pace, `perSecond` of them, each at its own moment within the tick. */
export function rate(perSecond: FloatInput, ...extra: []): SpawnModule {
  refuseExtra('rate', extra);
  return steadily('rate', 'perSecond', perSecond);
}

/** An even trail behind a moving system, `perMeter` births dense. A teleport leaves none. */
export function perDistance(perMeter: FloatInput, ...extra: []): SpawnModule {
  refuseExtra('perDistance', extra);
  return steadily('perDistance', 'perMeter', perMeter);
}

export interface BurstOptions {
  /** Seconds into each loop. */
  time?: number;
  /** How many bursts a loop has. */
  cycles?: number;
  /** Seconds from one to the next. */
  interval?: number;
}

/** `count` births at once. */
export function burst(count: FloatInput, options: BurstOptions = {}): SpawnModule {
  const schema = {
    count: floatProperty(undefined, NOT_NEGATIVE),
    time: numberProperty(0, NOT_NEGATIVE),
    cycles: numberProperty(1, { integer: true, min: 1, max: Infinity }),
    interval: numberProperty(1, { min: 0.001 }),
  };
  const given = withOptions('burst', { count }, options);
  return configure('burst', schema, given, ({ count: amount, time, cycles, interval }) => ({
    name: 'burst',
    stage: 'spawn' as const,
    amount,
    lastBirth: time + (cycles - 1) * interval,
    lastSetTime: time + (cycles < Infinity ? cycles - 1 : 0) * interval,
    start() {
      const firstFrom = (moment: number) => Math.max(Math.ceil((moment - TIME_TOLERANCE - time) / interval), 0);
      return (span: SpawnSpan) => {
        const { births } = span;
        for (let cycle = firstFrom(span.from); cycle < Math.min(firstFrom(span.to), cycles); cycle++) {
          births.count = Math.round(span.amountAt(time + cycle * interval));
          births.start = span.offset + time + cycle * interval - span.from;
          births.step = 0;
          span.spawn();
        }
      };
    },
  }));
}

export interface FromEventsOptions {
  /** The name of an emitter in the same system. */
  emitter: string;
  on?: EventKind;
  /** Births for each event. A fraction gives births at that share of the events. */
  count?: FloatInput;
}

/** Makes this a sub-emitter: its particles are born where another emitter's are born, die or collide. */
export function fromEvents(options: FromEventsOptions): SpawnModule {
  const checkName = (name: string, value: unknown) => {
    if (typeof value !== 'string') throw invalid(name, "an emitter's name", value);
  };
  const schema = {
    emitter: customProperty<string>(undefined, checkName),
    on: choiceProperty('death', EVENT_KINDS),
    count: floatProperty(1, NOT_NEGATIVE),
  };
  return configure('fromEvents', schema, options, ({ count, ...trigger }) => {
    return { name: 'fromEvents', stage: 'spawn' as const, amount: count, lastBirth: -1, trigger, eventOf, feed };
  });
}

function feed(emitter: RunningEmitter, source: EventSource): void {
  const { memory } = emitter;
  const { pointer, count: events } = source.stream;
  if (events === 0) return;
  const due = source.owed + events * emitter.spawner.amountOf(source.module);
  const count = Math.floor(due + BIRTH_TOLERANCE);
  source.owed = due - count;
  memory.ints[BLOCK.events] = pointer;
  memory.ints[BLOCK.lastEvent] = events - 1;
  // With too little room, every event gets fewer births.
  memory.floats[BLOCK.eventsPerBirth] = events / Math.min(count, emitter.room);
  memory.floats[BLOCK.eventDelay] = source.delay && memory.floats[BLOCK.dt];
  emitter.spawn({ count, start: 0, step: 0 }, 'spawnFromEvents');
}

/** The event that gives birth to a newborn, and the seconds from it to the end of this tick. */
function eventOf(birthIndex: Int): SourceEvent & { timeLeft: Float } {
  const index = birthIndex
    .toFloat()
    .add(0.5)
    .mul(blockFloat(BLOCK.eventsPerBirth))
    .toInt()
    .min(blockInt(BLOCK.lastEvent));
  const record = index.mul(EVENT.stride * 4).add(blockInt(BLOCK.events));
  const load = (field: number, width: number) =>
    Array.from({ length: width }, (_, component) => node('load', [record.add((field + component) * 4).word]));
  return {
    position: new Vec3(load(EVENT.position, 3)),
    velocity: new Vec3(load(EVENT.velocity, 3)),
    normal: new Vec3(load(EVENT.normal, 3)),
    color: new Vec4(load(EVENT.color, 4)),
    size: new Float(load(EVENT.size, 1)),
    timeLeft: new Float(load(EVENT.timeLeft, 1)).add(blockFloat(BLOCK.eventDelay)),
  };
}

function steadily(name: string, option: 'perSecond' | 'perMeter', density: FloatInput): SpawnModule {
  return configure(name, { [option]: floatProperty(undefined, NOT_NEGATIVE) }, { [option]: density }, (settings) => ({
    name,
    stage: 'spawn' as const,
    amount: settings[option],
    lastBirth: Infinity,
    start() {
      const carry = { owed: 0 };
      return (span: SpawnSpan) => {
        const { births } = span;
        const perSecond = option === 'perMeter' ? span.amount * span.speed : span.amount;
        const due = carry.owed + perSecond * (span.to - span.from);
        births.count = Math.floor(due + BIRTH_TOLERANCE);
        births.step = 1 / perSecond;
        births.start = span.offset + (1 - carry.owed) * births.step;
        carry.owed = due - births.count;
        if (births.count > 0) span.spawn();
      };
    },
  }));
}
