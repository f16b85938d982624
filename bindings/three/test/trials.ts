// Runs in the browser. Everything is measured on three.js's own bones.
import { type VRM, VRMLoaderPlugin } from "@pixiv/three-vrm";
import { FootLock, type FootLockOptions, fixClip } from "footlock-three";
import { AnimationClip, AnimationMixer, Group, type Object3D, Vector3, VectorKeyframeTrack } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { heightAt, makeLevel } from "../example/level.js";
import { Player, type Steering } from "../example/player.js";
import { cast } from "./ground.js";

const DT = 1 / 60;
const load = () => new GLTFLoader().loadAsync("demo.glb");
const placeOf = (model: Object3D, name: string) => (model.getObjectByName(name) as Object3D).getWorldPosition(new Vector3());
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const poseOf = (model: Object3D) => model.getObjectsByProperty("isBone", true).flatMap((bone) => [...bone.position, ...bone.quaternion]);

/** Plays the example's character. Gives, in cm and cm/s, what its toes do while the animation has them on its floor. */
async function play(options: FootLockOptions | null, steering: (time: number) => Steering, seconds: number) {
  const level = makeLevel();
  const [player, plain] = [await load(), await load()].map((gltf) => new Player(gltf, options?.ground ? heightAt : () => 0));
  const feet = options && (await FootLock.attach(player.model, player.mixer, options));
  const [speeds, gaps, toes] = [[] as number[], [] as number[], ["LeftToes", "RightToes"]];
  const restHeight = placeOf(plain.model, toes[0]).y;
  let [steps, last] = [0, [] as (Vector3 | null)[]];
  feet?.addEventListener("step", () => steps++);
  for (let time = 0; time < seconds; time += DT) {
    for (const it of [player, plain]) {
      it.steer(steering(time), DT);
      it.mixer.update(DT);
    }
    feet?.update(DT);
    const isDown = (toe: string) => time > 1 && Math.abs(placeOf(plain.model, toe).y - plain.model.position.y - restHeight) < 3e-4;
    const now = toes.map((toe) => (isDown(toe) ? placeOf(player.model, toe) : null));
    now.forEach((place, leg) => {
      const was = last[leg];
      if (!place || !was) return;
      speeds.push((100 * place.distanceTo(was)) / DT);
      gaps.push(100 * Math.abs((options?.ground ? cast(level, place) : place.y) - restHeight));
    });
    last = now;
  }
  return { slide: mean(speeds), gap: mean(gaps), steps };
}

const curving = (): Steering => ({ gait: 1, turn: 0.7 });
const straight = (): Steering => ({ gait: 1, turn: 0 });

/** The demo's figure, loaded by three-vrm. */
async function loadVrm(): Promise<[VRM, AnimationClip]> {
  const loader = new GLTFLoader().register((parser) => {
    const json = parser.json as { nodes: { name: string }[] };
    const bones = json.nodes.map(({ name }, node) => [name[0].toLowerCase() + name.slice(1), { node }] as const);
    const humanBones = Object.fromEntries(bones.filter(([name]) => /^(hips|spine|chest|neck|head|(left|right)(Shoulder|(Upper|Lower)(Leg|Arm)|Foot|Toes|Hand))$/.test(name)));
    const meta = { name: "Demo", authors: ["footlock"], licenseUrl: "https://vrm.dev/licenses/1.0/" };
    Object.assign(json, { extensionsUsed: ["VRMC_vrm"], extensions: { VRMC_vrm: { specVersion: "1.0", meta, humanoid: { humanBones } } } });
    return new VRMLoaderPlugin(parser);
  });
  const gltf = await loader.loadAsync("demo.glb");
  const [vrm, walk] = [gltf.userData.vrm as VRM, AnimationClip.findByName(gltf.animations, "Walk") as AnimationClip];
  walk.tracks.forEach((track) => (track.name = `Normalized_${track.name}`));
  walk.tracks = walk.tracks.filter((track) => vrm.scene.getObjectByName(track.name.split(".")[0]));
  return [vrm, walk];
}

/** The median speed of the slower toe over two seconds, in cm/s. */
function slowerToe(model: Object3D, step: () => void): number {
  const places = Array.from({ length: 120 }, () => (step(), ["LeftToes", "RightToes"].map((toe) => placeOf(model, toe))));
  const speeds = places.slice(1).map((now, frame) => Math.min(...now.map((place, leg) => place.distanceTo(places[frame][leg]))));
  return (100 * speeds.sort((a, b) => a - b)[speeds.length >> 1]) / DT;
}

export const trials = {
  turning: async () => ({ off: await play(null, curving, 6), on: await play({}, curving, 6) }),

  level: async () => {
    const level = makeLevel();
    const callback = (origin: Vector3, length: number) => {
      const distance = cast(level, origin, 0);
      const grade = (cast(level, origin.clone().setZ(origin.z + 1e-4), 0) - distance) / 1e-4;
      return distance <= length ? { distance, normal: new Vector3(0, 1, Math.abs(grade) < 1 ? grade : 0).normalize() } : null;
    };
    return { meshes: await play({ ground: level }, straight, 9), callback: await play({ ground: callback }, straight, 9), none: await play({ ground: () => null }, straight, 9) };
  },

  /** A model in centimetres under a scaled parent, whose clip is paused. */
  paused: async () => {
    const gltf = await load();
    const model = new Group().add(gltf.scene);
    gltf.scene.scale.setScalar(100);
    model.scale.setScalar(0.01);
    const mixer = new AnimationMixer(model);
    const feet = await FootLock.attach(model, mixer, { ground: (origin) => ({ distance: origin.y - (origin.x > 0 ? 0.1 : 0), normal: new Vector3(0, 1, 0) }) });
    mixer.clipAction(AnimationClip.findByName(gltf.animations, "Idle") as AnimationClip).play().paused = true;
    const after = (frames: number) => {
      for (let frame = 0; frame < frames; frame++) {
        mixer.update(DT);
        feet.update(DT);
      }
      return 100 * (placeOf(model, "LeftToes").y - placeOf(model, "RightToes").y);
    };
    const raised = [after(120), after(600)];
    feet.weight = 0;
    return { raised, released: after(1) };
  },

  vrm: async () => {
    const [vrm, walk] = await loadVrm();
    const mixer = new AnimationMixer(vrm.scene);
    mixer.clipAction(walk).play();
    const feet = await FootLock.attach(vrm, mixer);
    return [0, 1].map((weight) =>
      slowerToe(vrm.scene, () => {
        feet.weight = weight;
        vrm.scene.position.z += 0.25 * DT;
        mixer.update(DT);
        feet.update(DT);
        vrm.update(DT);
      }),
    );
  },

  offline: async () => {
    const gltf = await load();
    const [walk, mixer] = [AnimationClip.findByName(gltf.animations, "Walk") as AnimationClip, new AnimationMixer(gltf.scene)];
    const index = walk.tracks.findIndex((track) => track.name === "Hips.position");
    const { name, times, values } = walk.tracks[index];
    walk.tracks[index] = new VectorKeyframeTrack(name, [...times], [...values].map((value, at) => (at % 3 === 2 ? 1.2 * value : value)));
    const { clip, before, after } = await fixClip(gltf.scene, walk);
    const slides = [walk, clip].map((it) => (mixer.stopAllAction().clipAction(it).play(), slowerToe(gltf.scene, () => mixer.update(DT))));
    return { slides, before, after };
  },

  /** The message of each error, with a mark if the pose was changed or it was no ordinary error. */
  errors: async () => {
    const player = new Player(await load(), () => 0);
    const feet = await FootLock.attach(player.model, player.mixer);
    player.mixer.update(DT);
    const messages: string[] = [];
    for (const attempt of [
      () => FootLock.attach(new Group(), player.mixer),
      () => FootLock.attach(undefined as never, player.mixer),
      () => FootLock.attach(player.model, {} as never),
      () => FootLock.attach(player.model, player.mixer, { preset: "[runtime]\nblend_in = 9" }),
      () => feet.set("runtime.blend", 1),
      () => feet.update(NaN),
      () => feet.update(undefined as never),
      () => Object.assign(feet, { ground: () => ({ distance: NaN }) }).update(DT),
      () => fixClip(player.model, {} as never),
      () => (feet.dispose(), feet.update(DT)),
    ]) {
      const was = String(poseOf(player.model));
      const error: unknown = await Promise.resolve().then<unknown>(attempt).then(() => "nothing was thrown", (thrown: unknown) => thrown);
      const isOrdinary = error instanceof Error && !(error instanceof WebAssembly.RuntimeError);
      messages.push(isOrdinary && was === String(poseOf(player.model)) ? error.message : `BAD ${String(error)}`);
    }
    return messages;
  },

  /** The time of the lock's update over that of the mixer's, for a crowd that is between a walk and a run. */
  cost: async () => {
    const players = await Promise.all(Array.from({ length: 50 }, async () => new Player(await load(), () => 0)));
    const locks = await Promise.all(players.map((it) => FootLock.attach(it.model, it.mixer)));
    const spent = [0, 0];
    for (let frame = -600; frame < 1200; frame++) {
      players.forEach((it) => it.steer({ gait: 1.3, turn: 0.3 }, DT));
      [players.map((it) => it.mixer), locks].forEach((crowd, index) => {
        const start = performance.now();
        crowd.forEach((it) => it.update(DT));
        spent[index] += frame >= 0 ? performance.now() - start : 0;
      });
    }
    return spent[1] / spent[0];
  },
};

Object.assign(globalThis, { trials });
