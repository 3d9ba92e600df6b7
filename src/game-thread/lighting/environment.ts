import { Component } from '../component.js';

export class Environment extends Component {
  readonly proxy = undefined;
}
