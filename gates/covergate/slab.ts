const SLAB_LENGTH = 128 * 1024;
const STEP = 64;

/** Hands out room for numbers from large arrays. An array of its own for each file took longer than reading it. */
export class Slab {
  #slab = new Float64Array(0);
  #latest: Float64Array | undefined;
  #start = 0;

  /** The block made a little longer where it lies, which works only for the latest one. */
  extend(block: Float64Array): Float64Array<ArrayBuffer> | undefined {
    const length = block.length + Math.min(block.length, STEP);
    if (block !== this.#latest || this.#start + length > this.#slab.length) return undefined;
    return (this.#latest = this.#slab.subarray(this.#start, this.#start + length));
  }

  take(length: number): Float64Array<ArrayBuffer> {
    if (length > SLAB_LENGTH / 8) return new Float64Array(length);
    this.#start += this.#latest?.length ?? 0;
    if (this.#start + length > this.#slab.length) {
      this.#slab = new Float64Array(SLAB_LENGTH);
      this.#start = 0;
    }
    return (this.#latest = this.#slab.subarray(this.#start, this.#start + length));
  }
}
