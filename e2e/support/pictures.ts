import { crc32, deflateSync } from 'node:zlib';

function chunk(type: string, data: Buffer) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const whole = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(crc32(body), whole.length - 4);
  return whole;
}

/** A PNG of one colour, 160 by 100. */
export function picture(...colour: [number, number, number]) {
  const header = Buffer.from([0, 0, 0, 160, 0, 0, 0, 100, 8, 2, 0, 0, 0]);
  const row = [0, ...Array(160).fill(colour).flat()];
  const pixels = deflateSync(Buffer.from(Array(100).fill(row).flat()));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', header),
    chunk('IDAT', pixels),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}
