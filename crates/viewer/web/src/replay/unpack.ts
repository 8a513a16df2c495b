// Unpacks a replay file into its lines, within bounds, without freezing the page.
import { Decompress } from "fzstd";
import { xxhash3 } from "hash-wasm";

const MIB = 2 ** 20;

/** The format's own bounds, and one more for what a browser tab can hold. */
const FREE_BYTES = 16 * MIB;
const MAX_RATIO = 100;
const MAX_LINE_LENGTH = 16 * MIB;
const MAX_UNPACKED_BYTES = 512 * MIB;
export const MAX_FILE_BYTES = 256 * MIB;

const FIRST_FRAME = "P*M\x18\x08\0\0\0TICKPITR";
const LAST_FRAME_MAGIC = 0x184d2a5f;
const CHECKSUM_BYTES = 8;
const SLICE_BYTES = 32 * 1024;
const BUSY_MS = 40;

/** A file that cannot be played, and why, in words for its owner. */
export class BadReplay extends Error {}

export const DAMAGED = "This replay is damaged: its contents cannot be read.";
export const TOO_LARGE = "This replay is too large to open in a browser.";

/** The compressed data between the two frames that zstd skips. */
function packedPart(file: Uint8Array): Uint8Array {
  const opening = String.fromCharCode(...file.subarray(0, FIRST_FRAME.length));
  if (opening.startsWith("TICKPITJ")) {
    throw new BadReplay("This is a server’s journal, which has no view track. Open its replay.");
  }
  if (opening !== FIRST_FRAME) throw new BadReplay("This file is not a tickpit replay.");
  const words = new DataView(file.buffer, file.byteOffset, file.length);
  for (let at = file.length - 16; at > FIRST_FRAME.length; at--) {
    const isLastFrame =
      words.getUint32(at, true) === LAST_FRAME_MAGIC &&
      at + 8 + words.getUint32(at + 4, true) === file.length;
    if (isLastFrame) return file.subarray(FIRST_FRAME.length, at);
  }
  throw new BadReplay("This replay is cut short: its end is missing.");
}

/** The file ends in the XXH3 of all that comes before, with its lowest byte first. */
async function hasRightChecksum(file: Uint8Array): Promise<boolean> {
  const end = file.length - CHECKSUM_BYTES;
  const stored = new DataView(file.buffer, file.byteOffset).getBigUint64(end, true);
  return BigInt(`0x${await xxhash3(file.subarray(0, end))}`) === stored;
}

/** The decoder sets aside whatever window the header asks for. The format allows 8 MiB. */
function hasModestWindow(packed: Uint8Array): boolean {
  const [, , , , flags = 0, window = 0] = packed;
  const isSingleSegment = (flags & 0x20) !== 0;
  return !isSingleSegment && window <= (23 - 10) << 3;
}

export async function unpack(
  file: Uint8Array,
  onLine: (line: string) => void,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const packed = packedPart(file);
  if (!(await hasRightChecksum(file))) {
    throw new BadReplay("This replay is damaged: its checksum is wrong. Get another copy.");
  }
  if (!hasModestWindow(packed)) throw new BadReplay(DAMAGED);
  const text = new TextDecoder("utf-8", { fatal: true });
  const inflated = "This file unpacks to far more than a true replay of its size could.";
  let unpackedBytes = 0;
  let rest = "";
  const decoder = new Decompress((block) => {
    unpackedBytes += block.length;
    if (unpackedBytes > FREE_BYTES + MAX_RATIO * file.length) throw new BadReplay(inflated);
    if (unpackedBytes > MAX_UNPACKED_BYTES) throw new BadReplay(TOO_LARGE);
    const [first = "", ...others] = text.decode(block, { stream: true }).split("\n");
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? "";
    if (rest.length > MAX_LINE_LENGTH) throw new BadReplay(inflated);
    lines.forEach(onLine);
  });

  let restedAt = performance.now();
  for (let at = 0; at < packed.length; at += SLICE_BYTES) {
    try {
      decoder.push(packed.subarray(at, at + SLICE_BYTES), at + SLICE_BYTES >= packed.length);
    } catch (error) {
      throw error instanceof BadReplay ? error : new BadReplay(DAMAGED, { cause: error });
    }
    if (performance.now() - restedAt < BUSY_MS) continue;
    onProgress(at / packed.length);
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
    restedAt = performance.now();
  }
}
