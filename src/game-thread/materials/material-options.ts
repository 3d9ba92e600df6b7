import type { BUILT_IN_PARAMETERS, BuiltInName, Feature, TextureSlot } from '../../shared/materials/built-ins.js';
import type { BaseProperties, Quality } from '../../shared/materials/shader-map.js';
import type { UserData } from '../../shared/user-data.js';
import type { ColorLike } from '../values/color.js';
import type { InputFor } from './parameters.js';
import type { ShaderInput } from './shader-function.js';
import type { Texture } from './texture.js';

interface InputByType {
  float: number;
  boolean: boolean;
  color: ColorLike;
  rgba: ColorLike;
  vec2: readonly number[];
}

export type BuiltInInputs = { [Name in BuiltInName]: InputByType[(typeof BUILT_IN_PARAMETERS)[Name][0]] };

/** Everything that `set` takes. */
export type SettableInputs<Parameters> = BuiltInInputs &
  Record<TextureSlot, Texture> & { [Name in keyof Parameters]: InputFor<Parameters[Name]> };

export type SwitchValues<Switch extends string> = Partial<Record<Switch | Feature, boolean>>;

/** What a material and its instances can both say. `null` empties a texture slot. */
export interface MaterialProperties
  extends Partial<BaseProperties>,
    Partial<BuiltInInputs>,
    Partial<Record<TextureSlot, Texture | null>> {
  /** Names it in errors and in the variant report. */
  name?: string;
  /** Yours, for anything. A material of a file has its `extras`. */
  userData?: UserData;
}

export interface MaterialInstanceOptions<Parameters = unknown, Switch extends string = never>
  extends MaterialProperties {
  parameters?: { [Name in keyof Parameters]?: InputFor<Parameters[Name]> };
  switches?: SwitchValues<Switch>;
}

export interface MaterialOptions<Parameters = unknown, Switch extends string = never> extends MaterialProperties {
  /** Values that hooks read by name. Changing one compiles nothing. */
  parameters?: Parameters;
  /** Booleans that hooks test with `#if`. Each combination in use is compiled. */
  switches?: Record<Switch, boolean>;
  /** Switches that a quality level forces, whatever the instances say. */
  quality?: Partial<Record<Quality, SwitchValues<NoInfer<Switch>>>>;
  /** GLSL statements that move a vertex by adding to `vertex.offset`, in world space. */
  vertex?: string;
  /** GLSL statements that change `surface` before it is lit. */
  surface?: string;
  /** The shader functions and parameter collections that the hooks refer to. */
  uses?: readonly ShaderInput[];
  /** The vertex factories that it may be drawn with, by name. All of them by default. */
  factories?: readonly string[];
  /** What a new object shows until its shader is ready: nothing, or plain grey. */
  whilePending?: 'wait' | 'fallback';
}
