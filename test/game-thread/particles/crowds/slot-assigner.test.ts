import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SlotAssigner } from '../../../../src/game-thread/particles/crowds/slot-assigner.js';

const CAPACITY = 11;
const TIMEOUT = 3;
const SEED = 20_250;

const ticks = fc.array(
  fc.record({
    deaths: fc.array(fc.nat(), { maxLength: 4 }),
    births: fc.array(fc.integer({ min: -1, max: 2 }), { maxLength: 5 }),
    changes: fc.array(fc.tuple(fc.nat(), fc.integer({ min: -1, max: 2 })), { maxLength: 2 }),
    limit: fc.option(fc.nat(CAPACITY + 1), { freq: 2 }),
    meshCount: fc.option(fc.nat(3), { freq: 2 }),
    clear: fc.nat(30).map((value) => value === 30),
  }),
  { maxLength: 40, size: 'max' },
);

/** The rules, with no regard for speed. A slot is `{ holder, generation, idleSince, exists }`. */
class PlainPool {
  slots = Array.from({ length: CAPACITY }, () => ({ holder: undefined, generation: 0, idleSince: 0, exists: false }));

  /** Which free slot a newcomer gets is the pool's own choice, so `chosen` tells, and this checks that it may. */
  assign(particles, { limit, meshCount, time, byId, onlyNewborn }, chosen) {
    const holds = ({ id }) => this.slots.some(({ holder }) => holder === id);
    const eligible = particles.filter(({ selection }) => selection >= 0 && selection < meshCount);
    const allowed = eligible.filter((particle) => !onlyNewborn || particle.newborn || holds(particle));
    const queue = byId ? [...allowed.filter(holds), ...allowed.filter((particle) => !holds(particle))] : allowed;
    const winners = queue.slice(0, limit).map(({ id }) => id);
    for (const [index, slot] of this.slots.entries()) {
      const stays = byId ? winners.includes(slot.holder) : winners[index] === slot.holder;
      if (slot.holder !== undefined && !stays) Object.assign(slot, { holder: undefined, idleSince: time });
    }
    for (const [rank, id] of winners.entries()) {
      if (holds({ id })) continue;
      const slot = this.slots[byId ? chosen(id) : rank];
      expect(slot.holder).toBeUndefined();
      expect(slot.exists).toBe(this.idle().length > 0);
      Object.assign(slot, { holder: id, generation: slot.generation + 1, exists: true });
    }
    for (const slot of this.idle()) slot.exists = time - slot.idleSince < TIMEOUT;
  }

  idle() {
    return this.slots.filter(({ exists, holder }) => exists && holder === undefined);
  }
}

test.each([
  { byId: true, onlyNewborn: false },
  { byId: true, onlyNewborn: true },
  { byId: false, onlyNewborn: false },
  { byId: false, onlyNewborn: true },
])(`agrees with a brute-force pool: by id $byId, only newborn $onlyNewborn (seed ${SEED})`, ({ byId, onlyNewborn }) => {
  const property = fc.property(ticks, (script) => {
    const [selections, slots, newborn] = [0, 1, 2].map(() => new Float32Array(CAPACITY));
    const ids = new Uint32Array(CAPACITY);
    const rules = { limit: CAPACITY, meshCount: 3, time: 0, byId, onlyNewborn };
    let particles = [];
    let nextId = 0;
    const heard = new Set();
    const assigner = new SlotAssigner(
      CAPACITY,
      { ids, selections, slots, newborn: onlyNewborn ? newborn : undefined },
      {
        isEligible: (selection) => selection >= 0 && selection < rules.meshCount,
        applySelection: (index, selection) => Object.assign(particles[index], { applied: selection }),
        onSlot(event, slot) {
          expect(heard.delete(slot)).toBe(event === 'release');
          if (event === 'acquire') heard.add(slot);
        },
      },
    );
    const plain = new PlainPool();

    for (const { deaths, births, changes, limit, meshCount, clear } of script) {
      rules.time++;
      rules.limit = limit ?? rules.limit;
      if (meshCount !== null) {
        rules.meshCount = meshCount;
        assigner.revisitAll();
      }
      if (clear) {
        particles = [];
        assigner.clear();
        for (const slot of plain.slots) Object.assign(slot, { holder: undefined, exists: false });
      }
      for (const particle of particles) particle.newborn = false;
      for (const pick of deaths) {
        const index = pick % particles.length;
        const last = particles.pop();
        if (index < particles.length) particles[index] = last;
      }
      for (const [pick, selection] of changes) Object.assign(particles[pick % particles.length] ?? {}, { selection });
      for (const selection of births.slice(0, CAPACITY - particles.length)) {
        particles.push({ id: nextId++, selection, slot: -1, newborn: true });
      }
      for (const [index, particle] of particles.entries()) {
        [ids[index], selections[index], slots[index]] = [particle.id, particle.selection, particle.slot];
        newborn[index] = +particle.newborn;
      }

      assigner[byId ? 'assignById' : 'assignInOrder'](particles.length, rules.limit, rules.time);
      assigner.pool.shrink(rules.time - TIMEOUT, Infinity);
      for (const [index, particle] of particles.entries()) particle.slot = slots[index];
      plain.assign(particles, rules, (id) => particles.find((particle) => particle.id === id).slot);

      const holders = particles.filter(({ slot }) => slot >= 0);
      expect(particles.map(({ slot }) => slot)).toEqual(
        particles.map(({ id }) => plain.slots.findIndex(({ holder }) => holder === id)),
      );
      expect([...assigner.indices]).toEqual(
        plain.slots.map(({ holder }) => particles.findIndex(({ id }) => id === holder)),
      );
      expect([...assigner.pool.generations]).toEqual(plain.slots.map(({ generation }) => generation));
      expect([assigner.pool.held, heard.size, assigner.pool.idle]).toEqual([
        holders.length,
        holders.length,
        plain.idle().length,
      ]);
      expect(holders.map(({ applied }) => applied)).toEqual(holders.map(({ selection }) => selection));
    }
  });
  fc.assert(property, { seed: SEED, numRuns: 120 });
});
