import { PMREMGenerator, Scene, type Texture, type WebGLRenderer, type WebGLRenderTarget } from 'three';
import { ENVIRONMENT_SIZE } from '../backend/shaders/scene-state.js';
import { Sky } from '../backend/sky.js';

/** Enough that the small sun of a 4K panorama does not fall between samples. */
const CAPTURE_TAPS = 4;
/** Radians. It softens the room's sharp corners in a mirror. */
const STUDIO_BLUR = 0.04;

/** Turns surroundings into the blurred levels that lit materials read. Its programs are kept for the next one. */
export class Prefilter {
  private readonly generator: PMREMGenerator;
  private readonly sky = new Sky(CAPTURE_TAPS);

  constructor(renderer: WebGLRenderer) {
    this.generator = new PMREMGenerator(renderer);
  }

  /** Through a scene, because `fromEquirectangular` sizes its result by the image, and programs depend on that size. */
  fromPanorama(texture: Texture): WebGLRenderTarget {
    this.sky.show(texture);
    const target = this.capture(new Scene().add(this.sky), 0);
    this.sky.show(null);
    return target;
  }

  fromRoom(room: Scene & { dispose(): void }): WebGLRenderTarget {
    const target = this.capture(room, STUDIO_BLUR);
    room.dispose();
    return target;
  }

  dispose(): void {
    this.generator.dispose();
    this.sky.dispose();
  }

  private capture(scene: Scene, blur: number): WebGLRenderTarget {
    return this.generator.fromScene(scene, blur, undefined, undefined, { size: ENVIRONMENT_SIZE });
  }
}
