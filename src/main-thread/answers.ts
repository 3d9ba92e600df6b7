import type { RendererClient } from './presenter.js';

type Askable = Pick<RendererClient, 'call'>;

/** One question at a time, so that none pile up before a worker that has hung. */
const questions = new WeakMap<Askable, Promise<unknown>>();

/** Whether a worker gets to its messages within `milliseconds`, or has ended. Copied figures come with any answer. */
export function answers(worker: Askable | undefined, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    if (!worker) return resolve(true);
    const timer = setTimeout(resolve, milliseconds, false);
    const question = questions.get(worker) ?? worker.call('now').catch(() => {});
    questions.set(worker, question);
    question.then(() => {
      questions.delete(worker);
      clearTimeout(timer);
      resolve(true);
    });
  });
}
