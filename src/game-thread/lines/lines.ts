import { Component } from '../component.js';

export class Lines extends Component {
  readonly proxy = undefined;
}
