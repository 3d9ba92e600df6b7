import { Color, MathUtils, Ray, type Vector3 } from 'three';
import {
  addLights,
  DirectionalLight,
  HemisphereLight,
  type Material,
  type MeshNode,
  type Model,
  type RayHit,
  SkeletalMesh,
  Texture,
  type World,
} from 'twinloop/game';
import { createFlame } from './effects.js';

const HORIZON = '#b8647a';
const GATE_SECONDS = 1.4;
const KNEE_HEIGHT = 0.4;
const FEELERS = 8;

/** Lays courses of stone over a plain material, by the position in the world. */
const withJoints = (material: Material) =>
  material.extend({
    surface: /* glsl */ `
      vec3 facing = abs(surface.normal), at = surface.worldPosition;
      vec2 place = facing.y > 0.7 ? at.xz / vec2(1.3, 0.9) : vec2(facing.x > facing.z ? at.z : at.x, at.y) / vec2(1.0, 0.48);
      vec2 blur = fwidth(place);
      place.x += 0.5 * floor(place.y);
      vec2 inside = smoothstep(0.01 - blur, 0.035 + blur, 0.5 - abs(fract(place) - 0.5));
      float shade = fract(sin(dot(floor(place), vec2(12.99, 78.23))) * 437.58);
      surface.color *= mix(0.45, 0.78 + 0.36 * shade, inside.x * inside.y);`,
  });

function restyle(material: Material): Material {
  if (material.name === 'Stone') return withJoints(material);
  // The land and the windows need no light, which saves a software renderer much work.
  return material.name === 'Flat' ? material.extend({ shading: 'unlit' }) : material;
}

/** The castle at dusk, its gate, and what its walls are in the way of. */
export class Level {
  readonly mesh: SkeletalMesh;
  gateOpen = false;
  private readonly leaves: MeshNode[];
  private swing = 0;
  private readonly feeler = new Ray();

  constructor(
    private readonly world: World,
    castle: Model,
  ) {
    const model = castle.with({ materials: restyle });
    // A static mesh would compile the shaders for moving nodes only when the gate first swings.
    this.mesh = world.add(new SkeletalMesh(model));
    this.leaves = ['GateLeft', 'GateRight'].map((name) => this.mesh.node(name));
    addLights(this.mesh);
    this.mesh.traverse((node) => {
      const { flameBelow } = node.userData;
      if (typeof flameBelow === 'number') node.add(createFlame().translateY(-flameBelow));
    });

    world.environment.background = createSky();
    world.environment.fog = { color: HORIZON, near: 18, far: 110 };
    world.add(new HemisphereLight({ color: '#9aa6ff', groundColor: '#4a3350', intensity: 1.5 }));
    const sun = { color: '#ffd2b0', intensity: 2, castShadow: true, shadowDistance: 40 };
    world.add(new DirectionalLight({ position: [-6, 8, 7], ...sun }));
  }

  update(dt: number): void {
    const swing = MathUtils.clamp(this.swing + (this.gateOpen ? dt : -dt) / GATE_SECONDS, 0, 1);
    if (swing === this.swing) return;
    this.swing = swing;
    for (const leaf of this.leaves)
      leaf.rotation.y = Number(leaf.userData.openAngle) * MathUtils.smoothstep(swing, 0, 1);
  }

  raycast(ray: Ray, far: number): RayHit | undefined {
    return this.world.raycast(ray, { far, filter: this.isLevel });
  }

  /** Pushes a body out of the walls. Rays follow the gate's nodes, so an open gate lets it through. */
  keepClear(position: Vector3, radius: number): void {
    const { origin, direction } = this.feeler;
    for (let index = 0; index < FEELERS; index++) {
      const angle = (2 * Math.PI * index) / FEELERS;
      origin.copy(position).setY(KNEE_HEIGHT);
      direction.set(Math.sin(angle), 0, Math.cos(angle));
      const hit = this.raycast(this.feeler, radius);
      if (hit) position.addScaledVector(direction, hit.distance - radius);
    }
  }

  private readonly isLevel = (component: unknown) => component === this.mesh;
}

/** A panorama that changes only from the horizon up. */
function createSky(): Texture {
  const [width, height] = [128, 64];
  const [low, middle, high] = [HORIZON, '#4a3a7e', '#11163a'].map((each) => new Color(each));
  const pixels = new Uint8Array(width * height * 4);
  for (let row = 0; row < height; row++) {
    const up = (2 * row) / height - 1;
    const color = low.clone().lerp(middle, MathUtils.smoothstep(up, 0, 0.22));
    const { r, g, b } = color.lerp(high, MathUtils.smoothstep(up, 0.1, 0.6)).convertLinearToSRGB();
    for (let column = 0; column < width; column++)
      pixels.set([r * 255, g * 255, b * 255, 255], 4 * (row * width + column));
  }
  return new Texture({ pixels, width, height });
}
