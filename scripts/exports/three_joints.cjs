// Prints, as JSON, where three.js has each joint of a BVH file on the frames in a JSON list.
const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

const [file, frames] = process.argv.slice(2);

/** @type {(name: string) => Promise<any>} */
const load = (name) => import(pathToFileURL(path.join(process.env.NODE_PATH ?? "", "three", name)).href);

Promise.all([load("build/three.module.js"), load("examples/jsm/loaders/BVHLoader.js")]).then(([three, { BVHLoader }]) => {
  const { skeleton, clip } = new BVHLoader().parse(fs.readFileSync(file, "utf8"));
  const bones = skeleton.bones.filter((bone) => bone.name !== "ENDSITE");
  const tracks = new Map(clip.tracks.map((track) => [track.name, track]));
  /** @type {Record<string, number[][]>} */
  const joints = Object.fromEntries(bones.map((bone) => [bone.name, []]));
  for (const frame of JSON.parse(frames)) {
    for (const bone of bones) {
      bone.position.fromArray(tracks.get(`${bone.name}.position`).values, 3 * frame);
      bone.quaternion.fromArray(tracks.get(`${bone.name}.quaternion`).values, 4 * frame);
    }
    bones.forEach((bone) => joints[bone.name].push(bone.getWorldPosition(new three.Vector3()).toArray()));
  }
  console.log(JSON.stringify(joints));
});
