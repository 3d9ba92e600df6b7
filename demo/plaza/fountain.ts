import {
  colorOverLife,
  cone,
  drag,
  emitter,
  gravity,
  lifetime,
  ParticleSystem,
  parameter,
  range,
  rate,
  size,
  sizeOverLife,
  sprites,
} from 'twinloop/game';

const MOST_SPARKS_A_SECOND = 100_000;
const LONGEST_LIFE = 2.2;

const sparks = emitter({
  name: 'sparks',
  capacity: Math.ceil(MOST_SPARKS_A_SECOND * LONGEST_LIFE),
  spawn: [rate(parameter('rate', 0))],
  init: [
    lifetime(range(1.2, LONGEST_LIFE)),
    cone({ radius: 0.15, angle: 0.42, speed: range(6, 11.5) }),
    size(parameter('size', 0)),
  ],
  update: [
    gravity([0, -9.8, 0]),
    drag(0.35),
    colorOverLife(['#ffb85060', '#ffa030', '#ff5a14', '#e0124000']),
    sizeOverLife([1, 0.6]),
  ],
  render: [sprites({ blend: 'additive', facing: 'velocity', stretch: 0.03 })],
});

export function createFountain() {
  const system = new ParticleSystem([sparks]);
  /** `load` runs up to 1. More sparks are finer ones, so that the fountain stays about as bright. */
  const setLoad = (load: number) => {
    system.setParameter('rate', MOST_SPARKS_A_SECOND * load);
    system.setParameter('size', 0.013 / load ** 0.4);
  };
  return { system, setLoad };
}
