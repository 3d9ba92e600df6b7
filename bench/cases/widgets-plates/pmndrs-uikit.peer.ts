import { Text } from '@pmndrs/uikit';
import { signal } from '@preact/signals-core';
import { Group } from 'three';
import { definePeer } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { createUikit, drawUntil, nest } from '../../peers/uikit.js';
import { THEME, VIEW } from '../widgets/board.js';
import { nameAt, PLATE, placePlate } from './plates.js';

definePeer(async (canvas, size) => {
  const { scene, camera, render } = createUikit(canvas, VIEW);
  const { width, height, metres, background: backgroundColor, fontSize } = PLATE;
  const look = { width, height, pixelSize: metres / width, backgroundColor, fontSize, color: THEME.text };
  const names = Array.from({ length: size }, (_, index) => signal(nameAt(index, 0)));
  const plates = names.map((text) => new Text({ ...look, text, textAlign: 'center' }));
  const anchors = plates.map((plate) => nest(new Group(), plate));
  scene.add(...anchors);
  const draw = () => {
    for (const plate of plates) plate.update(DT * 1000);
    render();
  };
  await drawUntil(draw, () => plates.every((plate) => plate.textLayout.value !== undefined));
  return {
    frame(frame) {
      for (let index = 0; index < size; index++) {
        placePlate(anchors[index].position, index, frame);
        anchors[index].quaternion.copy(camera.quaternion);
      }
      names[frame % size].value = nameAt(frame % size, frame);
      draw();
    },
    count: () => plates.length,
    note: 'Each plate is a root of its own, since it turns by itself.',
  };
});
