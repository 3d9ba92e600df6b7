import { Matrix4, Quaternion, Vector3 } from 'three';
import type { ModelPose } from '../../shared/assets/pose-vertices.js';
import { POSE } from '../../shared/pose.js';
import { SceneComponent } from '../scene/scene-component.js';

const matrix = new Matrix4();
const vector = new Vector3();
const scale = new Vector3();
const turn = new Quaternion();

/** Follows one bone of a `SkeletalMesh`. Add children to it, or read its world position. Its own pose is the bone's. */
export class Socket extends SceneComponent {
  readonly proxy = undefined;

  /** @internal */
  constructor(
    private readonly mesh: { readonly pose: ModelPose },
    private readonly node: number,
  ) {
    super();
  }

  /** @internal */
  follow(jumped: boolean): void {
    this.markMoved();
    if (jumped) this.teleport();
  }

  protected override onMove(): void {}

  protected override computePose(pose: number[]): void {
    matrix.fromArray(this.mesh.pose.matrices, this.node * 16).decompose(vector, turn, scale);
    // three gives a scale of 1 for a matrix that it cannot take apart, such as that of a bone scaled away.
    if (matrix.determinant() === 0) scale.setFromMatrixScale(matrix);
    vector.toArray(pose, POSE.position);
    turn.normalize().toArray(pose, POSE.quaternion);
    scale.toArray(pose, POSE.scale);
  }
}
