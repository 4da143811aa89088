import { createHash } from 'node:crypto';

/** Uniform numbers in [0, 1) that depend only on the seed. */
export function seededRandom(seed) {
  let bytes = Buffer.alloc(0);
  let [block, offset] = [0, 0];
  return () => {
    if (offset === bytes.length) {
      bytes = createHash('shake128', { outputLength: 4096 }).update(`${seed} ${block++}`).digest();
      offset = 0;
    }
    offset += 4;
    return bytes.readUInt32LE(offset - 4) / 2 ** 32;
  };
}
