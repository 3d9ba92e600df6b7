/** What a linked program really takes of a GPU. A float takes a whole uniform vector, and varyings are packed. */
export function measureProgram(gl, program) {
  const shaders = gl.getAttachedShaders(program);
  const [vertex, fragment] = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type) =>
    preprocess(gl.getShaderSource(shaders.find((shader) => gl.getShaderParameter(shader, gl.SHADER_TYPE) === type))),
  );
  const needs = { vertexTextures: 0, vertexVectors: 0, fragmentTextures: 0, fragmentVectors: 0 };
  for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
    const { name, size } = gl.getActiveUniform(program, index);
    const declaration = new RegExp(`\\buniform (?:\\w+p )?(\\w+) [^;]*\\b${/\w+/.exec(name)}\\b`);
    for (const [stage, source] of Object.entries({ vertex, fragment })) {
      const type = declaration.exec(source)?.[1];
      if (type?.includes('sampler')) needs[`${stage}Textures`] += size;
      else if (type) needs[`${stage}Vectors`] += size * Number(/^mat(\d)/.exec(type)?.[1] ?? 1);
    }
  }
  let rows = 0;
  for (const [, type, length = 1] of fragment.matchAll(/\bvarying (?:\w+p )?(\w+) \w+(?:\[ ?(\d+) ?\])?;/g)) {
    rows += length * (/[34]$/.test(type) ? 1 : 0.5);
  }
  return { ...needs, varyings: Math.ceil(rows) };
}

/** Drops the comments and the branches that are not compiled. */
function preprocess(source) {
  const defines = new Map();
  const holds = (condition) => {
    const known = condition.replace(/defined[\s(]*(\w+)(\s*\))?/g, (all, name, closing = '') => {
      return `${Number(defines.has(name))}${all.includes('(') ? '' : closing}`;
    });
    return Boolean(new Function(`return ${known.replace(/\b[A-Za-z_]\w*/g, (name) => defines.get(name) || 0)}`)());
  };
  const branches = [];
  const lines = source.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, '').split('\n');
  const kept = lines.filter((line) => {
    const [, directive, rest] = /^\s*#(\w+)\s*(.*)/.exec(line) ?? [];
    const branch = branches.at(-1);
    if (directive?.startsWith('if')) {
      const on = directive === 'if' ? holds(rest) : defines.has(rest.trim()) === (directive === 'ifdef');
      branches.push({ on, taken: on });
    } else if (directive === 'elif' || directive === 'else') {
      branch.on = !branch.taken && (directive === 'else' || holds(rest));
      branch.taken ||= branch.on;
    } else if (directive === 'endif') branches.pop();
    const active = branches.every(({ on }) => on);
    if (active && directive === 'define') defines.set(/\w+/.exec(rest)[0], Number(rest.split(/\s+/)[1]));
    return active && !directive;
  });
  return kept.join('\n');
}
