import { Group, Mesh, MeshBasicMaterial, SphereGeometry } from "three";
import type { FootLock, LockState } from "./footlock.js";

const COLORS: Record<LockState, number> = { free: 0x707682, blending: 0xbae8be, locked: 0x2eb854, refused: 0xd638c8 };

/** A dot on each toe, coloured by its lock: grey free, pale green blending, green locked. Add it to the scene itself. */
export class FootLockHelper extends Group {
  private readonly dots: Mesh<SphereGeometry, MeshBasicMaterial>[];

  constructor(private readonly lock: FootLock, radius = 0.025) {
    super();
    this.dots = lock.feet.map(() => new Mesh(new SphereGeometry(radius), new MeshBasicMaterial({ depthTest: false })));
    this.add(...this.dots);
    this.renderOrder = 1;
  }

  override updateMatrixWorld(force?: boolean): void {
    this.lock.feet.forEach((foot, leg) => {
      this.dots[leg].position.copy(foot.toe);
      this.dots[leg].material.color.setHex(COLORS[foot.toeState]);
    });
    super.updateMatrixWorld(force);
  }

  dispose(): void {
    for (const dot of this.dots) {
      dot.geometry.dispose();
      dot.material.dispose();
    }
  }
}
