import { DirectionalLight, Group, HemisphereLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { expect, onTestFinished, vi } from 'vitest';
import { Engine } from '../../../src/game-thread/core/engine.js';
import { GameWorld } from '../../../src/game-thread/game-world.js';
import { LineBatcher } from '../../../src/game-thread/lines/line-batcher.js';
import { lineCode } from '../../../src/game-thread/lines/line-sink.js';
import { WorldMirror } from '../../../src/render-thread/core/world-mirror.js';
import { BUILT_IN_PROXIES } from '../../../src/render-thread/features.js';
import { CAMERA_PROXY } from '../../../src/shared/camera.js';
import { WORLD_DEFAULTS } from '../../../src/shared/settings.js';
import { openEnds } from '../../fixtures/transport-ends.js';
import { Picture, sleep, takePicture } from '../../support/browser.js';

// This world is stepped by hand, and cannot wait for a download.
lineCode.LineBatcher = LineBatcher;

const SIZE = 96;
let sharedRenderer;

/**
 * Both ends of the real handoff on one thread, so that a test picks the snapshots and the blend of each frame. Under the
 * same lights and camera it also draws `plain`, where the test builds the same thing from three.js alone.
 */
export class TwinScene {
  plain = new Group();
  root = new Group();
  camera = new PerspectiveCamera(50, 1, 0.1, 2000);
  sun = new DirectionalLight(0xffffff, 2);
  problems = [];
  engine = new Engine({ settings: WORLD_DEFAULTS, notify: (notice) => this.note(notice) });
  world = new GameWorld(this.engine);

  constructor() {
    sharedRenderer ??= new WebGLRenderer({ preserveDrawingBuffer: true });
    this.renderer = sharedRenderer;
    this.renderer.setSize(SIZE, SIZE);
    this.renderer.shadowMap.enabled = true;
    this.sun.position.set(2, 4, 3);
    this.camera.position.z = 5;
    this.scene = new Scene().add(this.root, this.plain, this.sun, new HemisphereLight(0xffffff, 0x606060, 1));
    this.connect();
    onTestFinished(() => {
      vi.restoreAllMocks();
      this.mirror.dispose();
      expect(this.problems).toEqual([]);
    });
  }

  /** Starts a render side that knows nothing. */
  connect() {
    const { engine, renderer, root, camera } = this;
    const { publication } = engine.publisher;
    const onReply = (id, message) => engine.components.reply(id, message);
    const { sender, receiver } = openEnds(engine.heap, { publication, onReply });
    this.mirror?.dispose();
    engine.connect(sender);
    this.mirror = new WorldMirror({
      receiver,
      registry: { ...BUILT_IN_PROXIES, [CAMERA_PROXY]: () => ({ dispose() {} }) },
      host: { renderer, root, camera },
      vitals: engine.vitals,
      tracer: engine.tracer,
      notify: (notice) => this.note(notice),
    });
  }

  note({ report }) {
    if (report) this.problems.push(report);
  }

  lookFrom(position, target = [0, 0, 0]) {
    this.camera.position.set(...position);
    this.camera.lookAt(...target);
  }

  /** Runs ticks that the renderer does not take. */
  tick(count = 1) {
    for (let tick = 0; tick < count; tick++) {
      this.engine.simulate();
      this.engine.publish(0, 1);
      this.engine.settle();
    }
  }

  /** Takes the newest snapshot and draws it. */
  frame(blend = 1) {
    this.camera.updateMatrixWorld();
    this.mirror.receive();
    this.mirror.update(blend);
    const picture = this.draw(this.root, this.plain);
    this.mirror.acknowledge();
    this.engine.settle();
    return picture;
  }

  /** Publishes without a tick, as a paused world does, and draws once all code and shaders are ready. */
  async settle() {
    let fenced = false;
    this.world.fence().then(() => {
      fenced = true;
    });
    this.engine.publish();
    while (!fenced) {
      this.frame();
      await sleep(0);
    }
    return this.frame();
  }

  drawPlain() {
    return this.draw(this.plain, this.root);
  }

  /** Fails unless `ours` shows something, and nearly all of it as three.js does. */
  async expectSame(ours) {
    await this.keep();
    const theirs = this.drawPlain();
    await this.keep();
    expect(theirs.find().count).toBeGreaterThan(100);
    expect(ours.differences(theirs)).toBeLessThanOrEqual(Math.ceil(theirs.find().count / 200));
  }

  async keep() {
    if (import.meta.env.VITE_PICTURES) await takePicture(document.body.appendChild(this.renderer.domElement));
  }

  draw(shown, hidden) {
    shown.visible = true;
    hidden.visible = false;
    this.renderer.render(this.scene, this.camera);
    this.drawn = { ...this.renderer.info.render };
    const context = new OffscreenCanvas(SIZE, SIZE).getContext('2d', { willReadFrequently: true });
    context.drawImage(this.renderer.domElement, 0, 0);
    return new Picture(context.getImageData(0, 0, SIZE, SIZE));
  }

  /** Counts the texels that are uploaded from now on. */
  watchUploads() {
    const upload = vi.spyOn(this.renderer.getContext(), 'texSubImage2D');
    return () => upload.mock.calls.splice(0).reduce((sum, call) => sum + call[4] * call[5], 0);
  }
}

export function copyPose(from, to) {
  to.position.copy(from.position);
  to.quaternion.copy(from.quaternion);
  to.scale.copy(from.scale);
  return to;
}
