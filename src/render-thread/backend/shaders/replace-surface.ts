/**
 * The fragment code of a factory that has a surface of its own for each pixel, in place of the material's and the
 * triangle's. `glsl` defines `Replacement findSurface()`, which may discard. The pixel is then lit and shadowed there.
 */
export const replaceSurfaceGlsl = (glsl: string) => /* glsl */ `
// The normal and the shift from the triangle are in view space. The depth is clip space's z over w.
struct Replacement { vec4 color; float roughness; vec3 normal; vec3 shift; float depth; };
${glsl}
Replacement replaceSurface(inout vec4 color) {
  Replacement found = findSurface();
  color = vec4(found.color.rgb * tlTint.rgb, found.color.a);
  gl_FragDepth = found.depth * 0.5 + 0.5;
#ifdef SURFACE_SHIFT
  tlSurfaceShift = found.shift;
#endif
  return found;
}

// A macro, since these are locals of three's main(). The last hides the varying of its name.
#ifdef STANDARD
#define coverFragment(color) ${[
  'Replacement tlFound = replaceSurface(color)',
  'normal = nonPerturbedNormal = tlFound.normal',
  'roughnessFactor = tlFound.roughness',
  'vec3 tlShifted = vViewPosition - tlFound.shift',
  'vec3 vViewPosition = tlShifted',
].join('; ')}
#else
#define coverFragment(color) replaceSurface(color)
#endif
`;
