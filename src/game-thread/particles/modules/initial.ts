import { invalid, NOT_NEGATIVE } from '../../../shared/check.js';
import type { Numeric } from '../../kernels/expression/values.js';
import { configure, type Property } from '../../values/schema.js';
import { refuseExtra } from '../effect/arguments.js';
import { ATTRIBUTES, Attribute } from '../effect/attributes.js';
import {
  type ColorInput,
  type FloatInput,
  float,
  type InputFor,
  rgba,
  type Vec3Input,
  vec3,
} from '../effect/inputs.js';
import { type InitModule, initModule, type UpdateModule, updateModule } from '../effect/module.js';
import { colorProperty, floatProperty, pointProperty, vec3Property, vec4Property } from '../effect/properties.js';

/** Seconds that each particle lives. With no such module, they live for ever. */
export function lifetime(seconds: FloatInput, ...extra: []): InitModule {
  refuseExtra('lifetime', extra);
  return setting('lifetime', ATTRIBUTES.lifetime, floatProperty(undefined, { min: 0, max: Infinity }), seconds);
}

/** A sprite's width, and a factor for a mesh. */
export function size(metres: FloatInput, ...extra: []): InitModule {
  refuseExtra('size', extra);
  return setting('size', ATTRIBUTES.size, floatProperty(undefined, NOT_NEGATIVE), metres);
}

/** A sprite's turn about the line of sight. */
export function rotation(radians: FloatInput, ...extra: []): InitModule {
  refuseExtra('rotation', extra);
  return setting('rotation', ATTRIBUTES.rotation, floatProperty(), radians);
}

/** The colour at birth, which `colorOverLife` multiplies. */
export function color(value: ColorInput, ...extra: []): InitModule {
  refuseExtra('color', extra);
  return configure('color', { value: colorProperty() }, { value }, (settings) =>
    initModule('color', (p) => p.color.assign(rgba(settings.value))),
  );
}

/** Adds to the velocity that a shape gave, in the system's own space. */
export function velocity(value: Vec3Input, ...extra: []): InitModule {
  refuseExtra('velocity', extra);
  return configure('velocity', { value: pointProperty() }, { value }, (settings) =>
    initModule('velocity', (p) => p.velocity.assign(p.velocity.add(vec3(settings.value)))),
  );
}

/** Adds a share of the velocity of what gave birth to the particle: its source event's, or else its system's. */
export function inheritVelocity(share: FloatInput = 1, ...extra: []): InitModule {
  refuseExtra('inheritVelocity', extra);
  return configure('inheritVelocity', { share: floatProperty() }, { share }, (settings) =>
    initModule(
      'inheritVelocity',
      (p, { source }) => p.velocity.assign(p.velocity.add(source.velocity.mul(float(settings.share)))),
      { late: true },
    ),
  );
}

/** Sets any attribute at birth. */
export function initial<Value extends Numeric>(
  attribute: Attribute<Value>,
  value: InputFor<Value>,
  ...extra: []
): InitModule {
  refuseExtra('initial', extra);
  return setting(`initial ${attribute?.name}`, attribute, propertyFor(attribute), value);
}

/** Sets any attribute in every tick. */
export function everyTick<Value extends Numeric>(
  attribute: Attribute<Value>,
  value: InputFor<Value>,
  ...extra: []
): UpdateModule {
  refuseExtra('everyTick', extra);
  const name = `everyTick ${attribute?.name}`;
  return configure(name, { value: propertyFor(attribute) }, { value }, (settings) =>
    updateModule(name, (p) => p.get(attribute).assign(settings.value as never)),
  );
}

function setting(name: string, attribute: Attribute, property: Property, value: unknown): InitModule {
  return configure(name, { value: property }, { value }, (settings) =>
    initModule(name, (p) => p.get(attribute).assign(settings.value as never)),
  );
}

function propertyFor(attribute: Attribute): Property {
  if (!(attribute instanceof Attribute))
    throw invalid('the attribute', 'one of ATTRIBUTES, or made by attribute()', attribute);
  if (attribute === ATTRIBUTES.color) return colorProperty();
  const width = attribute.initial.length;
  return width === 1 ? floatProperty() : width === 3 ? vec3Property() : vec4Property();
}
