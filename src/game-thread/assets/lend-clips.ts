import { listNames, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { ModelClip } from './clip.js';
import type { Model } from './model.js';
import { restMatricesOf } from './pose.js';
import { type Retargeted, retarget } from './retarget.js';
import { unknownName } from './unknown-name.js';

/** The clips of `lender` for the nodes of `model`: all of them, or one under the name `rename`. It reports what is lost. */
export function lendClips(lender: Model, model: Model, rename: string | undefined): Retargeted {
  // Mixamo's files have an empty take beside the real one.
  const all = lender.clips.filter(({ channels }) => channels.length > 0);
  const clips = rename === undefined ? all : [{ ...pickClip(lender, all, rename), name: rename }];
  const source = { nodes: lender.nodes, restMatrices: restMatricesOf(lender.nodes) };
  const lent = retarget(clips, source, model, new Set(model.skins.flatMap(({ joints }) => joints)));
  if (lent.unmatched.length === 0) return lent;
  const bones = listNames(lent.unmatched);
  const owner = `model ${show(model.name)}`;
  if (lent.clips.every(({ channels }) => channels.length === 0)) {
    const names = model.nodes.map(({ name }) => name);
    throw unknownName(`no bone of ${show(lender.name)} matches: ${owner}`, 'node', lent.unmatched[0], names);
  }
  const message = `${owner} has no match for these bones of ${show(lender.name)}, whose keys are left out: ${bones}.`;
  const stores = [...model.content.stores, ...lender.content.stores];
  stores.find(({ link }) => link)?.link?.report(new TwinloopError('ASSET_UNSUPPORTED', message));
  return lent;
}

function pickClip(lender: Model, clips: ModelClip[], name: string): ModelClip {
  return clips.length === 1 ? clips[0] : lender.clips[lender.clipIndex(name)];
}
