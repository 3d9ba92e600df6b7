// A minifier may shorten `#name` and not `private name`, so the build turns the one into the other. The source keeps
// `private`, which parameter properties and destructuring need.
import { parseSync, transformSync } from 'rolldown/utils';

/** The game thread's alone: a page may keep its app in a framework's Proxy, through which `#name` cannot be reached. */
export const HAS_PRIVATE_NAMES = /(^dist|\/src)\/(game-thread|shared\/handoff)\//;

/** @typedef {Record<string, any>} Node */

/**
 * @param {string} source A file's TypeScript.
 * @param {string} code The JavaScript that it compiles to.
 */
export function usePrivateNames(source, code) {
  const declared = classesIn(parseSync('source.ts', source).program);
  const edits = classesIn(parseSync('code.js', code).program).flatMap((node, index) =>
    editsFor(node, privateMembersOf(declared[index]), code),
  );
  for (const { start, end, text } of edits.sort((first, second) => second.start - first.start)) {
    code = code.slice(0, start) + text + code.slice(end);
  }
  return code;
}

/** Does the same for tests and benchmarks, so that they run what users do. */
export const privateNames = () => ({
  name: 'private-names',
  enforce: /** @type {const} */ ('pre'),
  /** @param {string} source @param {string} id */
  transform(source, id) {
    if (!id.endsWith('.ts') || !HAS_PRIVATE_NAMES.test(id)) return;
    const { code, map } = transformSync(id, source, { sourcemap: true });
    return { code: usePrivateNames(source, code), map };
  },
});

/** @param {Node} node */
function privateMembersOf(node) {
  const members = node.body.body.flatMap((/** @type {Node} */ member) =>
    member.kind === 'constructor' ? member.value.params : member,
  );
  return new Set(
    members
      .filter((/** @type {Node} */ member) => member.accessibility === 'private' && !member.static)
      .map((/** @type {Node} */ { key, parameter }) => (key ?? parameter.left ?? parameter).name),
  );
}

/** @param {Node} node @param {Set<string>} names @param {string} code */
function editsFor(node, names, code) {
  const nodes = descendantsOf(node.body);
  const isThis = (/** @type {Node | null} */ object) => object?.type === 'ThisExpression';
  const reads = nodes.filter(({ type, computed }) => type === 'MemberExpression' && !computed);
  const unpackings = nodes.filter(({ id, init }) => id?.type === 'ObjectPattern' && isThis(init));
  // A name that is read from anything but `this` stays, since only types tell whether that is one of this class.
  for (const { object, property } of reads) if (!isThis(object)) names.delete(property.name);
  for (const pattern of nodes.filter(({ type }) => type === 'ObjectPattern')) {
    const isOwn = unpackings.some(({ id }) => id === pattern);
    for (const { key, value } of pattern.properties)
      if (!isOwn || value?.type !== 'Identifier') names.delete(key?.name);
  }
  const isRenamed = (/** @type {Node} */ key) => key?.type === 'Identifier' && names.has(key.name);
  const keys = [...node.body.body.map((/** @type {Node} */ { key }) => key), ...reads.map(({ property }) => property)];
  const textOf = (/** @type {Node} */ { start, end }) => code.slice(start, end);
  return [
    ...keys.filter(isRenamed).map(({ start, end, name }) => ({ start, end, text: `#${name}` })),
    ...unpackings.map(({ start, end, id }) => {
      /** @type {Node[]} */
      const properties = id.properties;
      const kept = properties.filter(({ key }) => !isRenamed(key)).map(textOf);
      const own = properties
        .filter(({ key }) => isRenamed(key))
        .map(({ key, value }) => `${value.name} = this.#${key.name}`);
      return { start, end, text: [...(kept.length > 0 ? [`{ ${kept.join(', ')} } = this`] : []), ...own].join(', ') };
    }),
  ];
}

/** @param {Node} program */
const classesIn = (program) =>
  descendantsOf(program).filter(({ type }) => /^Class(Declaration|Expression)$/.test(type));

/** @param {Node} node @returns {Node[]} */
function descendantsOf(node) {
  const children = Object.values(node)
    .flat()
    .filter((child) => child?.type);
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}
