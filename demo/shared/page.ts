/** Gives a demo page its navigation. Any folder of the demo that has an index.html appears in it. */
const folders = Object.keys(import.meta.glob(['../*/index.html', '!../dist/**'], { query: '?raw' })).map(
  (path) => path.split('/')[1],
);
const current = folders.find((folder) => location.pathname.replace(/index\.html$/, '').endsWith(`/${folder}/`));
const home = current ? '../' : './';

function createLink(label: string, href: string, isCurrent: boolean): HTMLAnchorElement {
  const ariaCurrent = isCurrent ? 'page' : null;
  return Object.assign(document.createElement('a'), { textContent: label, href, ariaCurrent });
}

const navigation = document.createElement('nav');
navigation.append(
  createLink('Twinloop', home, !current),
  ...folders.map((folder) => createLink(folder, `${home}${folder}/`, folder === current)),
);
document.body.prepend(navigation);

const problem = Object.assign(document.createElement('p'), { id: 'problem', role: 'alert' });
document.body.append(problem);

/** Shows an error over the page, as text. With no argument it hides the last one. */
export function showProblem(error?: unknown): void {
  problem.textContent = error instanceof Error ? error.message : String(error ?? '');
}

export const byId = <Found extends HTMLElement>(id: string) => document.getElementById(id) as Found;

export function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}
