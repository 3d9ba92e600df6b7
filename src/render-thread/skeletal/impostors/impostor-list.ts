import type { HeapViews } from '../../../shared/heap-views.js';
import { CLIP_CODE, type CrowdDescription, JUMP_TICKS, MEMBER, MEMBER_FADE } from '../../../shared/skeletal/crowd.js';
import { withRoom } from '../../backend/with-room.js';
import type { CopyRenderer } from '../../copies/copy-renderer.js';
import type { ViewVolume } from '../../copies/view-volume.js';
import type { CrowdMembers } from '../crowd-members.js';
import { IMPOSTOR_MINIMUM, type StandIns } from '../member-selector.js';
import { PICTURE } from './picture.js';
import { MOST_TEXELS, type PictureCache, type Sight, spanOf } from './picture-cache.js';

/** A picture is orthographic, so it serves only from this many times its size away. */
const LEAST_DISTANCE = 6;
const NEAR_PLANE = 20;

const sight: Sight = { seconds: 0, texels: 0, azimuth: 0, elevation: 0 };
const word = new Uint32Array(1);
const wordAsFloat = new Float32Array(word.buffer);

/** The members that the main camera sees as pictures, as `PICTURE` records. */
export class ImpostorList implements StandIns {
  f32 = new Float32Array(0);
  count = 0;
  /** Whether it has been made afresh since its owner last said so, and for which moment between two ticks. */
  isNew = false;
  tickBlend = 1;
  /** How many times the pixel error something of size 1 spans, from 1 away. */
  private magnification = 0;

  constructor(
    private readonly heap: HeapViews,
    private readonly members: CrowdMembers,
    private readonly cache: PictureCache,
    private readonly description: CrowdDescription,
    private readonly owner: CopyRenderer,
  ) {}

  clear(volume: ViewVolume): void {
    if (volume !== this.owner.main.volume) return;
    this.count = 0;
    this.isNew = true;
  }

  begin(volume: ViewVolume, count: number): number {
    const { owner } = this;
    if (volume !== owner.main.volume || volume.tolerance === 0 || count < IMPOSTOR_MINIMUM.members) return Infinity;
    this.tickBlend = owner.uniforms.tickBlend.value;
    this.magnification = volume.magnification / (2 * volume.tolerance);
    this.f32 = withRoom(this.f32, count * PICTURE.stride);
    let leastSpan = Infinity;
    for (const clip of this.members.clips.clips.values()) leastSpan = Math.min(leastSpan, spanOf(clip));
    return (leastSpan * this.magnification) / MOST_TEXELS;
  }

  take(index: number, record: number): boolean {
    const { f32, u32 } = this.heap;
    const { layout, crossFade } = this.description;
    const dt = this.owner.uniforms.tickSeconds.value;
    if (layout.fade && f32[record + layout.fade + MEMBER_FADE.elapsed] < crossFade + dt) return false;
    const code = u32[record + MEMBER.clipCode];
    const clip = this.members.clips.find(code & CLIP_CODE.clipMask);
    const size = f32[record + MEMBER.size];
    const span = spanOf(clip) * size;
    const { perspective, eye, planes } = this.owner.main.volume;
    const x = perspective ? eye.x - f32[record + MEMBER.position] : -planes[NEAR_PLANE];
    const y = perspective ? eye.y - f32[record + MEMBER.position + 1] : -planes[NEAR_PLANE + 1];
    const z = perspective ? eye.z - f32[record + MEMBER.position + 2] : -planes[NEAR_PLANE + 2];
    const distance = perspective ? Math.sqrt(x * x + y * y + z * z) : 1;
    if (!(span > 0) || (perspective && distance < LEAST_DISTANCE * span)) return false;

    // As the crowd's shader has it.
    word[0] = u32[record + MEMBER.steps] << 16;
    const step = wordAsFloat[0];
    let seconds = f32[record + MEMBER.time] - (Math.abs(step) <= JUMP_TICKS * dt ? step * (1 - this.tickBlend) : 0);
    if (code & CLIP_CODE.loops) seconds -= Math.floor(seconds / clip.duration) * clip.duration;
    sight.seconds = seconds > 0 ? Math.min(seconds, clip.duration) : 0;

    // The way to the camera, turned back into the member's space. The quaternion's length only scales it.
    const qx = -((u32[record + MEMBER.rotation] << 16) >> 16);
    const qy = -(u32[record + MEMBER.rotation] >> 16);
    const qz = -((u32[record + MEMBER.rotation + 1] << 16) >> 16);
    const qw = u32[record + MEMBER.rotation + 1] >> 16;
    const twice = 2 / (qx * qx + qy * qy + qz * qz + qw * qw || 1);
    const tx = qy * z - qz * y + qw * x;
    const ty = qz * x - qx * z + qw * y;
    const tz = qx * y - qy * x + qw * z;
    const middle = perspective ? (size * (clip.top + clip.bottom)) / 2 : 0;
    const across = x + twice * (qy * tz - qz * ty);
    const up = y + twice * (qz * tx - qx * tz) - middle;
    const ahead = z + twice * (qx * ty - qy * tx);
    sight.azimuth = Math.atan2(across, ahead);
    sight.elevation = Math.atan2(up, Math.sqrt(across * across + ahead * ahead));
    sight.texels = (span * this.magnification) / distance;
    const picture = this.cache.find(clip, sight);
    if (!picture) return false;
    const start = this.count++ * PICTURE.stride;
    for (let at = 0; at < PICTURE.stride; at++) this.f32[start + at] = picture.values[at];
    this.f32[start + PICTURE.subject] = index;
    return true;
  }
}
