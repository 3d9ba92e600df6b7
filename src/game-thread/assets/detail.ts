import { DEFAULT_PIXEL_ERROR, DETAIL_PROXY, type DetailMessage } from '../../shared/assets/detail.js';
import { checkNumber, NOT_NEGATIVE } from '../../shared/check.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';

/** How finely models are drawn. The renderer makes their levels of detail by itself. */
export class Detail extends Component {
  readonly proxy = DETAIL_PROXY;
  private error = DEFAULT_PIXEL_ERROR;
  private waits = false;

  /** How far, in device pixels, a drawn surface may stray from its model. 0 draws every model as its file has it. */
  get pixelError(): number {
    return this.error;
  }

  set pixelError(pixels: number) {
    this.error = checkNumber('detail.pixelError', pixels, NOT_NEGATIVE);
    this.markChanged();
  }

  /** Resolves when the models added so far are drawn with their levels. Until then they are drawn in full. */
  async ready(): Promise<void> {
    // The first draw of a model asks for its levels.
    await this.world?.fence();
    this.waits = true;
    this.markChanged();
    await this.world?.fence();
  }

  /** @internal */
  override publish(link: ComponentLink): void {
    link.send([this.error, this.waits] satisfies DetailMessage);
    this.waits = false;
  }
}
