export const GPU_EFFECT_PROXY = 'gpuEffect';
export const GPU_QUADS_PROXY = 'gpuQuads';
export const GPU_MESHES_PROXY = 'gpuMeshes';
