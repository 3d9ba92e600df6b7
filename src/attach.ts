import type { Camera, Object3D } from 'three';
import { checkAttachOptions, type GuestAppOptions } from './main-thread/attach-options.js';
import { checkBrowser } from './main-thread/browser-support.js';
import { GameApp } from './main-thread/game-app.js';
import { HostPresenter } from './main-thread/host-presenter.js';
import type { DataOption } from './main-thread/mount-options.js';
import { Supervisor } from './main-thread/supervisor.js';
import type { ProxyRegistry } from './render-thread/core/proxy.js';
import { guestFeatures } from './render-thread/features.js';
import { GuestRenderer } from './render-thread/guest/guest-renderer.js';
import { GuestStage, type Host } from './render-thread/guest/guest-stage.js';
import { checkCamera } from './render-thread/guest/host-camera.js';
import type { HostObjects } from './render-thread/host-objects/host-objects.js';
import { checkFunction } from './shared/check.js';

export type AttachOptions<Game = unknown> = GuestAppOptions<Game> & {
  /** The proxies of your own components, by the name in their `proxy` field. */
  proxies?: ProxyRegistry;
  /** The host's objects that the game's set-up may ask for, by name. */
  objects?: Record<string, Object3D>;
} & DataOption<Game>;

/** A game that is drawn in a host's scene. */
export class AttachedApp<Game = unknown> extends GameApp<Game> {
  /** @internal */
  constructor(
    supervisor: Supervisor,
    private readonly guest: GuestRenderer,
    private readonly objects: HostObjects,
  ) {
    super(supervisor);
  }

  /** Holds all that the world shows. The host may move it, hide it or give it another parent in the scene. */
  get root(): Object3D {
    return this.guest.stage.stageRoot.object;
  }

  /** The camera that the world is culled, sorted and picked for. */
  get camera(): Camera {
    return this.guest.stage.camera;
  }

  set camera(camera: Camera) {
    this.guest.stage.camera = checkCamera(camera);
  }

  /** Call it once a frame, after moving the camera and before drawing. It does nothing once the app has ended. */
  update(): void {
    this.guest.update();
  }

  /**
   * For a host that draws on demand. `listener` is called when the picture is out of date, and not again until the
   * next `update`. Returns a function that stops it.
   */
  onFrameNeeded(listener: () => void): () => void {
    return this.guest.demand.listen(checkFunction('listener', listener));
  }

  /** Lets the game ask for `object` by `name`, and has it hide panels behind it. Returns a function that undoes it. */
  register(name: string, object: Object3D): () => void {
    const { demand } = this.guest;
    const unregister = this.objects.register(name, object);
    demand.ask();
    return () => {
      unregister();
      demand.ask();
    };
  }

  /** Whether a panel would take a pointer at `u` across and `v` down the canvas, both from 0 to 1. */
  isOverPanel(u: number, v: number): boolean {
    return this.guest.takesPointer(u, v);
  }
}

/**
 * Starts a game worker, and shows its world in a scene that already exists. It resolves once the game's set-up is
 * ready to draw, whether or not the host is drawing yet.
 *
 * @example
 * const app = await attach<typeof game>({ renderer, scene, camera }, {
 *   game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
 * });
 * renderer.setAnimationLoop(() => {
 *   app.update();
 *   renderer.render(scene, camera);
 * });
 */
export async function attach<Game = unknown>(host: Host, options: AttachOptions<Game>): Promise<AttachedApp<Game>> {
  const checked = checkAttachOptions(options);
  checkBrowser();
  const stage = new GuestStage(host);
  stage.stageRoot.offscreen = checked.postProcessing;
  const { features, hostObjects } = guestFeatures(stage, stage.stageRoot.object, checked.renderSettings);
  const guest = new GuestRenderer(stage, features, checked.proxies as ProxyRegistry);
  for (const [name, object] of Object.entries(options.objects ?? {})) hostObjects.register(name, object);
  const supervisor = new Supervisor(
    checked,
    (owner) => new HostPresenter(guest, host.renderer.domElement, checked, owner),
  );
  await supervisor.start();
  return new AttachedApp(supervisor, guest, hostObjects);
}
