import { FootLock, FootLockHelper } from "footlock-three";
import { Color, DirectionalLight, Fog, HemisphereLight, PerspectiveCamera, Scene, Timer, Vector3, WebGLRenderer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { heightAt, makeLevel } from "./level.js";
import { Player } from "./player.js";

const level = makeLevel();
const player = new Player(await new GLTFLoader().loadAsync("demo.glb"), heightAt);
const feet = await FootLock.attach(player.model, player.mixer, { ground: level });
const helper = new FootLockHelper(feet);

const form = document.forms[0];
const steps = form.elements.namedItem("steps") as HTMLOutputElement;
feet.addEventListener("step", () => (steps.value = String(Number(steps.value) + 1)));
form.addEventListener("input", (event) => {
  const { name, checked, valueAsNumber } = event.target as HTMLInputElement;
  if (name === "lock") feet.weight = Number(checked);
  else if (name === "helper") helper.visible = checked;
  else feet.set(name, valueAsNumber);
});
const keys = new Set<string>();
addEventListener("keydown", (event) => keys.add(event.code));
addEventListener("keyup", (event) => keys.delete(event.code));
addEventListener("blur", () => keys.clear());
const held = (...codes: string[]): number => Number(codes.some((code) => keys.has(code)));

const [scene, camera, sun] = [new Scene(), new PerspectiveCamera(35), new DirectionalLight(0xffffff, 2)];
scene.background = new Color(0xf2f4f7);
scene.fog = new Fog(0xf2f4f7, 8, 22);
scene.add(level, player.model, helper, sun, new HemisphereLight(0xffffff, 0x808890, 1.6));
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.target = player.model;
player.model.traverse((node) => Object.assign(node, { castShadow: true, frustumCulled: false }));
const renderer = new WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);
const fit = (): void => {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
};
addEventListener("resize", fit);
fit();

const timer = new Timer();
renderer.setAnimationLoop((now) => {
  const dt = Math.min(Math.max(timer.update(now).getDelta(), 0), 1 / 30);
  player.steer({ gait: held("KeyW") * (1 + held("ShiftLeft", "ShiftRight")), turn: 2 * (held("KeyA") - held("KeyD")) }, dt);
  player.mixer.update(dt);
  feet.update(dt);

  const chest = new Vector3(0, 0.8, 0).add(player.model.position);
  camera.position.set(-3.8, 0.7, 1.2).add(chest);
  camera.lookAt(chest);
  sun.position.set(-3, 6, -2).add(chest);
  renderer.render(scene, camera);
});
