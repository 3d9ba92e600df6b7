import { Matrix4 } from 'three';
import { Component } from 'twinloop/game';
import { addRayTarget, raycastModel, useModel } from 'twinloop/game/extend';

/** A user's own component that holds a model, and that rays can hit. */
export class Prop extends Component {
  proxy = undefined;
  component = this;
  matrix = new Matrix4();
  pose = undefined;

  constructor(readonly model) {
    super();
  }

  onAdd(link) {
    this.asset = useModel(link, this.model);
    addRayTarget(link, this);
  }

  raycast(query) {
    if (query.accepts(this)) raycastModel(query, this);
  }
}
