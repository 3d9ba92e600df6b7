import { Component } from 'twinloop/game';
import { useMaterial } from 'twinloop/game/extend';

/** A user's own component: a square that faces the camera, drawn with a material through a vertex factory. */
export class Tile extends Component {
  proxy = 'tile';

  constructor(material, options = {}) {
    super();
    this.material = material;
    this.options = { factory: 'plain', at: [0, 0, 0], size: 1, ...options };
  }

  setMaterial(material) {
    const old = this.used;
    this.used = useMaterial(this.link, material);
    this.link.release(old);
    this.markChanged();
  }

  onAdd(link) {
    this.used = useMaterial(link, this.material);
  }

  describe() {
    return { ...this.options, material: this.used.id };
  }

  publish(link) {
    link.send(this.used.id);
  }
}

/** Asks the render worker things that only it can see. */
export class Probe extends Component {
  proxy = 'probe';
  due = [];
  waiting = [];

  ask(question) {
    this.due.push(question);
    this.markChanged();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  /** For what gets no answer. */
  tell(question) {
    this.due.push(question);
    this.markChanged();
  }

  publish(link) {
    for (const question of this.due.splice(0)) link.send(question);
  }

  onReply(answer) {
    this.waiting.shift()(answer);
  }
}
