import {
  defineParticleRenderer,
  type ParticleRenderer,
  type ParticleRendererDefinition,
  type Remark,
  remarksThatApply,
} from '../runtime/renderer.js';
import { CrowdBatch } from './crowd-batch.js';
import {
  type CrowdSettings,
  checkClips,
  crowdSchema,
  type MeshEntry,
  toAnimationEntries,
  toMeshEntries,
} from './crowd-settings.js';
import { CROWD_RENDERER, CrowdState } from './crowd-state.js';
import { createPrivateAttributes, memberReach, memberWords } from './member-kernel.js';

export type SkeletalMeshesOptions = Partial<CrowdSettings>;

/**
 * Gives each particle an animated character from a pool, drawn in one call a part however many there are.
 *
 * @example
 * skeletalMeshes({ meshes: [model], animations: ['Walk', 'Run'], animationIndex: range(0, 2), limit: 2_000 })
 */
export function skeletalMeshes(options: SkeletalMeshesOptions = {}): ParticleRenderer {
  return defineParticleRenderer(CROWD_RENDERER, crowdSchema, defineCrowd)(options);
}

function defineCrowd(settings: CrowdSettings): ParticleRendererDefinition {
  const meshes = toMeshEntries('meshes', settings.meshes);
  const animations = toAnimationEntries('animations', settings.animations);
  checkClips(meshes, animations);
  const own = createPrivateAttributes();
  const restarts = animations?.some(({ restart }) => restart) ?? false;
  return {
    attributes: [own.slot],
    parameters: [
      ...meshes.flatMap(({ parameter, materialBindings }) => Object.values(materialBindings).concat(parameter ?? [])),
      ...Object.values(settings.materialParameters),
    ],
    record: (p, context) => memberWords(p, context, settings, own, restarts),
    reach: (p) => memberReach(p, settings, own),
    remarks: () => remarksOn(settings, meshes),
    create(emitter) {
      const state = CrowdState.allOf(emitter.system).find(({ batch }) => !batch) as CrowdState;
      return emitter.link.own(new CrowdBatch(emitter, settings, own, state));
    },
  };
}

function remarksOn({ limit, byId, onlyNewborn, animations }: CrowdSettings, meshes: readonly MeshEntry[]): Remark[] {
  return remarksThatApply([
    [meshes.length === 0, 'error', 'There are no meshes, so nothing is drawn.'],
    [limit === 0, 'warning', 'The limit is 0, so nothing is drawn.'],
    [onlyNewborn && !byId, 'warning', 'Without byId, a particle that loses its place in the order never comes back.'],
    [animations?.length === 0, 'note', 'There are no animations, so every character is at rest.'],
  ]);
}
