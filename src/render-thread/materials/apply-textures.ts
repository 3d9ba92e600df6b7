import { DataTexture, type Texture } from 'three';
import type { BlankTextures } from './blank-textures.js';
import type { MaterialState } from './material-state.js';
import type { Shader } from './shader.js';

const PIXELS = { white: [255, 255, 255, 255], clear: [0, 0, 0, 0], flatNormal: [128, 128, 255, 255] };

/** Gives a shader a state's textures. Returns -1 if the green channel of its normal maps must be turned over, or 1. */
export function applyTextures(shader: Shader, state: MaterialState, blanks: BlankTextures): number {
  const { code } = shader;
  const maps = shader.material as unknown as Record<string, Texture | null>;
  let normalSign = 1;
  for (let index = 0; index < code.layout.textures.length; index++) {
    const name = code.layout.textures[index];
    const slot = code.map.slots[index];
    const proxy = state.textures[state.code.layout.textures.indexOf(name)];
    const isNormals = slot && (name === 'normalMap' || name === 'clearcoatNormalMap');
    const blank = isNormals ? 'flatNormal' : proxy?.external ? 'clear' : 'white';
    const texture = proxy?.texture ?? blankOf(blanks, blank, slot?.[1] ?? 0);
    if (slot) maps[name === 'glossinessMap' ? 'roughnessMap' : name] = texture;
    else shader.textureUniforms[index - code.map.slots.length].value = texture;
    // With no tangents three derives them from the coordinates, whose v then runs down the image.
    if (isNormals && proxy?.topDown && !shader.geometry.flags.includes('tangent')) normalSign = -1;
  }
  return normalSign;
}

function blankOf(blanks: BlankTextures, kind: keyof typeof PIXELS, channel: number): Texture {
  return blanks.get(kind + channel, () =>
    Object.assign(new DataTexture(new Uint8Array(PIXELS[kind]), 1, 1), { channel }),
  );
}
