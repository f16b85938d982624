// An ordinary character controller, which knows nothing of the lock.
import { type AnimationAction, AnimationClip, AnimationMixer, MathUtils, type Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

export interface Steering {
  /** 0 stands, 1 walks and 2 runs. */
  gait: number;
  /** Radians a second, to the left. */
  turn: number;
}

/** Takes the steady travel out of a loop, and gives its speed in m/s. */
function playInPlace(clip: AnimationClip): number {
  const [{ times, values }] = clip.tracks.filter((track) => track.name === "Hips.position");
  const speed = (values[values.length - 1] - values[2]) / clip.duration;
  times.forEach((time, key) => (values[3 * key + 2] -= speed * time));
  return speed;
}

export class Player {
  readonly model: Object3D;
  readonly mixer: AnimationMixer;
  private readonly gaits: { action: AnimationAction; speed: number }[];
  private blend = 0;

  constructor(gltf: GLTF, private readonly heightAt: (x: number, z: number) => number) {
    this.model = gltf.scene;
    this.mixer = new AnimationMixer(this.model);
    this.gaits = ["Idle", "Walk", "Run"].map((name) => {
      const clip = (AnimationClip.findByName(gltf.animations, name) as AnimationClip).clone();
      return { speed: playInPlace(clip), action: this.mixer.clipAction(clip).play() };
    });
  }

  /** Moves the model, and sets the actions for the mixer's next update. */
  steer({ gait, turn }: Steering, dt: number): void {
    this.blend = MathUtils.damp(this.blend, gait, 7, dt);
    const [, walk, run] = this.gaits.map(({ action }) => action.getClip().duration);
    // Both loops have four strides, and are kept in step.
    const seconds = MathUtils.lerp(walk, run, Math.max(this.blend - 1, 0));
    let speed = 0;
    this.gaits.forEach(({ action, speed: own }, index) => {
      action.weight = Math.max(1 - Math.abs(this.blend - index), 0);
      action.timeScale = index ? action.getClip().duration / seconds : 1;
      speed += action.weight * own;
    });
    const { position } = this.model.rotateY(turn * dt).translateZ(speed * dt);
    position.y = this.heightAt(position.x, position.z);
  }
}
