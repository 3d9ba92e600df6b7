/** How a model is drawn, as a single character or in a crowd. */
export interface Appearance {
  /** The proxy id of the material in each of the model's slots. */
  materials: number[];
  castShadow: boolean;
  receiveShadow: boolean;
  /** How far a material's vertex hook may push the surface out of its bounds, in metres. */
  boundsMargin: number;
}
