import { Mesh, MeshStandardMaterial } from 'three';
import { Component } from 'twinloop/game';
import { describeModel } from 'twinloop/game/extend';
import { bindMaterial, findModel, OBJECT_TYPES, PartGroups, PLACE_COPY_GLSL } from 'twinloop/render/extend';
import { test } from 'vitest';
import { TwinScene } from '../meshes/twin-scene.js';
import { createBox, createBoxFile } from './box-file.js';

const factory = {
  name: 'row',
  vertex: `${PLACE_COPY_GLSL}
    void fetchVertex(inout Vertex vertex) {
      placeCopy(vertex, Copy(vec3(drawnCopy(), 0, 0), vec4(0, 0, 0, 1), vec3(1), vec4(1)));
    }`,
};

test("a proxy of one's own draws copies of a model with PartGroups and PLACE_COPY_GLSL", async () => {
  const twin = new TwinScene();
  const parts = [-1, 0, 1].map((y) => ({ position: [0, y, 0], scale: [y || -1, 1, 1] }));
  const model = await twin.world.loadModel(await createBoxFile({ parts }));
  let style;
  class Holder extends Component {
    onAdd(link) {
      style = describeModel(link, { model });
    }
  }
  twin.world.add(new Holder());
  await twin.settle();
  const { context } = twin.mirror;
  const { groups, placements } = new PartGroups(findModel(context, style.model));
  for (const { mode, geometry, mirrored, material, matrices, firstPlacement } of groups) {
    const object = Object.assign(new OBJECT_TYPES[mode](geometry), { frustumCulled: false });
    object.scale.x = mirrored ? -1 : 1;
    geometry.instanceCount = 2 * matrices.length;
    const values = { placements, firstPlacement, placementCount: matrices.length, winding: object.scale.x };
    const uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
    bindMaterial(context, object, { material: style.materials[material], factory, uniforms });
    twin.root.add(object);
  }
  for (const x of [0, 1]) {
    for (const { position, scale } of parts) {
      const mesh = new Mesh(createBox(), new MeshStandardMaterial({ vertexColors: true }));
      mesh.position.set(x, position[1], 0);
      mesh.scale.set(...scale);
      twin.plain.add(mesh);
    }
  }
  await twin.expectSame(await twin.settle());
});
