// The WebAssembly build of footlock.h, and its memory. Every field of its structs is one 32-bit word.

type Status = number;
type Pointer = number;

export interface Exports {
  memory: WebAssembly.Memory;
  footlock_last_error(): Pointer;
  footlock_words_new(words: number): Pointer;
  footlock_words_free(first: Pointer, words: number): void;
  footlock_rig_new(info: Pointer, rig: Pointer): Status;
  footlock_rig_free(rig: Pointer): void;
  footlock_rig_leg_count(rig: Pointer): number;
  footlock_rig_leg(rig: Pointer, index: number, leg: Pointer): Status;
  footlock_rig_set_skin(rig: Pointer, vertices: Pointer, count: number): Status;
  footlock_contacts_new(rig: Pointer, clip: Pointer, contacts: Pointer): Status;
  footlock_contacts_free(contacts: Pointer): void;
  footlock_contacts_blend(playing: Pointer, count: number, contacts: Pointer, legs: number): Status;
  footlock_clip_fix(rig: Pointer, clip: Pointer, preset: Pointer, fixed: Pointer, figures: Pointer): Status;
  footlock_lock_new(rig: Pointer, lock: Pointer): Status;
  footlock_lock_free(lock: Pointer): void;
  footlock_lock_set(lock: Pointer, key: Pointer, value: number): Status;
  footlock_lock_use_preset(lock: Pointer, toml: Pointer): Status;
  footlock_lock_reset(lock: Pointer): Status;
  footlock_lock_carry(lock: Pointer, moved: Pointer): Status;
  footlock_lock_joints(lock: Pointer, uses: Pointer, joints: number): Status;
  footlock_lock_begin_frame(lock: Pointer, frame: Pointer, pose: Pointer, joints: number, rays: Pointer, count: Pointer): Status;
  footlock_lock_end_frame(lock: Pointer, hits: Pointer, count: number, pose: Pointer, joints: number, reports: Pointer): Status;
}

/** The sizes of its structs, in words. */
export const WORDS = { transform: 10, joint: 12, leg: 4, vertex: 4, playing: 4, contact: 2, frame: 21, ray: 4, hit: 5, report: 10 };

export class Core {
  private wholeFloats = new Float32Array();
  private wholeInts = new Int32Array();

  constructor(readonly c: Exports) {}

  /** All of its memory. A view is emptied when that grows, so none is kept across a call that allocates. */
  get floats(): Float32Array {
    return this.wholeFloats.length ? this.wholeFloats : (this.wholeFloats = new Float32Array(this.c.memory.buffer));
  }

  get ints(): Int32Array {
    return this.wholeInts.length ? this.wholeInts : (this.wholeInts = new Int32Array(this.c.memory.buffer));
  }

  /** Throws the library's own message unless the call succeeded. */
  check(status: Status): void {
    if (status === 0) return;
    const bytes = new Uint8Array(this.c.memory.buffer, this.c.footlock_last_error());
    throw new Error(`footlock: ${new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)))}`);
  }

  /** Runs `work` with memory that is freed afterwards. */
  briefly<T>(work: (arena: Arena) => T): T {
    const arena = new Arena(this);
    try {
      return work(arena);
    } finally {
      arena.free();
    }
  }
}

/** Blocks that are freed together. Each is known by the index of its first word, which is a quarter of its address. */
export class Arena {
  private readonly blocks: [number, number][] = [];

  constructor(private readonly core: Core) {}

  words(count: number): number {
    const first = this.core.c.footlock_words_new(count) >>> 2;
    this.blocks.push([first, count]);
    return first;
  }

  floats(values: ArrayLike<number>): number {
    const first = this.words(values.length);
    this.core.floats.set(values, first);
    return first;
  }

  ints(values: ArrayLike<number>): number {
    const first = this.words(values.length);
    this.core.ints.set(values, first);
    return first;
  }

  text(text: string): number {
    const bytes = new TextEncoder().encode(text);
    const first = this.words((bytes.length >> 2) + 1);
    new Uint8Array(this.core.c.memory.buffer).set(bytes, 4 * first);
    return first;
  }

  /** The handle that `call` writes to the address that it is given. */
  handle(call: (out: Pointer) => Status): Pointer {
    const out = this.words(1);
    this.core.check(call(4 * out));
    return this.core.ints[out];
  }

  free(): void {
    for (const [first, count] of this.blocks.splice(0)) this.core.c.footlock_words_free(4 * first, count);
  }
}

/** The address of a module, or its bytes. */
export type WasmSource = string | URL | BufferSource;

const loaded = new Map<WasmSource, Promise<Core>>();

/** Loads each module once. A load that failed is tried again on the next call. */
export function load(source: WasmSource): Promise<Core> {
  const key = source instanceof URL ? source.href : source;
  const core = loaded.get(key) ?? instantiate(source);
  loaded.set(key, core);
  core.catch(() => loaded.delete(key));
  return core;
}

async function instantiate(source: WasmSource): Promise<Core> {
  if (typeof source === "string" || source instanceof URL) {
    const response = await fetch(source);
    if (!response.ok) throw new Error(`footlock: ${source.toString()} gave ${response.status}; set the wasm option`);
    source = await response.arrayBuffer();
  }
  return new Core((await WebAssembly.instantiate(source)).instance.exports as unknown as Exports);
}
