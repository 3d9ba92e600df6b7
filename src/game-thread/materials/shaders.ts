import { Component } from '../component.js';

export class Shaders extends Component {
  readonly proxy = undefined;
}
