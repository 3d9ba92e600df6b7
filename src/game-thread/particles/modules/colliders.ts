import { NOT_NEGATIVE } from '../../../shared/check.js';
import { configure, type Schema, type Settings } from '../../values/schema.js';
import { killAt, type ResponseOptions, respond, responseSchema } from '../collision/response.js';
import {
  BOX,
  type BoxVolumeOptions,
  type Contact,
  PLANE,
  type PlaneVolumeOptions,
  SPHERE,
  type SphereVolumeOptions,
  type Volume,
} from '../collision/volumes.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import { type FloatInput, float } from '../effect/inputs.js';
import { type UpdateModule, updateModule } from '../effect/module.js';
import type { ModuleContext } from '../effect/module-context.js';
import type { Particle } from '../effect/particle.js';
import { floatProperty } from '../effect/properties.js';

interface MarginOptions {
  /** How far from the surface a particle's centre stops, such as its own radius. */
  margin?: FloatInput;
}

export interface KillPlaneOptions extends PlaneVolumeOptions, MarginOptions {}
export interface CollidePlaneOptions extends KillPlaneOptions, ResponseOptions {}
export interface KillSphereOptions extends SphereVolumeOptions, MarginOptions {}
export interface CollideSphereOptions extends KillSphereOptions, ResponseOptions {}
export interface KillBoxOptions extends BoxVolumeOptions, MarginOptions {}
export interface CollideBoxOptions extends KillBoxOptions, ResponseOptions {}

/** Colliders are swept: each tests all the way that a particle went in the tick, so none is too thin. */
export function collidePlane(options: CollidePlaneOptions = {}): UpdateModule {
  return swept('collidePlane', PLANE, responseSchema(), options, respond);
}

/** Keeps particles out of a sphere, or inside a `hollow` one. */
export function collideSphere(options: CollideSphereOptions = {}): UpdateModule {
  return swept('collideSphere', SPHERE, responseSchema(), options, respond);
}

/** Keeps particles out of a box, or inside a `hollow` one. */
export function collideBox(options: CollideBoxOptions = {}): UpdateModule {
  return swept('collideBox', BOX, responseSchema(), options, respond);
}

/** Kill volumes end the life of a particle that is in them or passes through them, with no collision event. */
export function killPlane(options: KillPlaneOptions = {}): UpdateModule {
  return swept('killPlane', PLANE, {}, options, killAt);
}

export function killSphere(options: KillSphereOptions = {}): UpdateModule {
  return swept('killSphere', SPHERE, {}, options, killAt);
}

export function killBox(options: KillBoxOptions = {}): UpdateModule {
  return swept('killBox', BOX, {}, options, killAt);
}

function swept<Shape extends Schema, Effect extends Schema>(
  name: string,
  volume: Volume<Shape>,
  effectSchema: Effect,
  options: object,
  effect: (p: Particle, contact: Contact, settings: Settings<Effect>, context: ModuleContext) => void,
): UpdateModule {
  const schema: Schema = { ...volume.schema(), ...effectSchema, margin: floatProperty(0, NOT_NEGATIVE) };
  return configure(name, schema, options, (settings) =>
    updateModule(
      name,
      (p, context) => {
        const sweep = {
          from: p.previous(ATTRIBUTES.position),
          to: p.position,
          margin: float(settings.margin as FloatInput),
        };
        effect(p, volume.sweep(settings as Settings<Shape>, sweep, context), settings as Settings<Effect>, context);
      },
      { late: true },
    ),
  );
}
