// A presentation of PowerPoint 97 to 2003, as [MS-PPT] has it. Each save adds what has changed, and says where.
import { Chunk, chunkHeadBytes } from "../compound/chunks.ts";
import { Cursor } from "../compound/cursor.ts";
import { art } from "../compound/old-shape.ts";
import { fieldsOf } from "../compound/stored-picture.ts";
import { required, type Streams } from "../compound/streams.ts";
import { type Decrypt, unlockOld } from "../encryption/rc4.ts";
import { damaged, tooOld } from "../faults.ts";

export const types = {
  size: 1001,
  slideFacts: 1007,
  environment: 1010,
  listEntry: 1011,
  showFacts: 1017,
  externals: 1033,
  drawings: 1035,
  drawing: 1036,
  fonts: 2005,
  colours: 2032,
  embedded: 3009,
  placeholder: 3011,
  outlineText: 3998,
  textStart: 3999,
  wideText: 4000,
  runs: 4001,
  masterStyle: 4003,
  narrowText: 4008,
  numbering: 4012,
  font: 4023,
  string: 4026,
  linkId: 4051,
  link: 4055,
  margins: 4057,
  linkedRange: 4063,
  list: 4080,
  click: 4082,
  clickFacts: 4083,
  save: 4085,
  extensions: 5000,
  extension: 5002,
  extensionData: 5003,
  comment: 12000,
};

export class PowerPointFile {
  readonly document: Chunk;
  readonly #stream: Buffer;
  readonly #pictures?: Buffer;
  readonly #places = new Map<number, number>();
  readonly #decrypt?: Decrypt;

  constructor(streams: Streams, password: string | undefined) {
    if (streams.has("persistentstorage directory")) throw tooOld("PowerPoint 95");
    this.#stream = required(streams.get("powerpoint document"));
    this.#pictures = streams.get("pictures");
    const lastPlace = required(streams.get("current user")).readUInt32LE(16);
    const last = this.#readSave(lastPlace);
    for (let [place, save] = [lastPlace, last]; save.readUInt32LE(8) > 0; save = this.#readSave(place)) {
      if (save.readUInt32LE(8) >= place) throw damaged();
      place = save.readUInt32LE(8);
    }
    const lock = last.length >= 32 ? this.object(last.readUInt32LE(28)) : undefined;
    this.#decrypt = lock && unlockOld(lock.data, password);
    this.document = required(this.object(last.readUInt32LE(16)));
  }

  /** A slide, a master or a page of notes. */
  object(id: number): Chunk | undefined {
    const place = this.#places.get(id);
    if (place === undefined) return undefined;
    const bytes = this.#stream.subarray(place);
    const open = (count: number): Buffer => {
      const sealed = new Cursor(bytes).bytes(count);
      return this.#decrypt?.(sealed, id) ?? sealed;
    };
    return new Chunk(open(chunkHeadBytes + open(chunkHeadBytes).readUInt32LE(4)));
  }

  /** Each of its fields is encrypted by itself. */
  pictureAt(offset: number): Chunk {
    const [cursor, decrypt] = [new Cursor(required(this.#pictures), offset), this.#decrypt];
    if (!decrypt) return new Chunk(cursor.bytes(cursor.left));
    const head = decrypt(cursor.bytes(chunkHeadBytes), 0);
    if (new Chunk(head).type === art.storeEntry) throw damaged();
    const fields = fieldsOf(new Chunk(head));
    const lengths = [...fields, fields.reduce((rest, bytes) => rest - bytes, head.readUInt32LE(4))];
    return new Chunk(Buffer.concat([head, ...lengths.map((bytes) => decrypt(cursor.bytes(bytes), 0))]));
  }

  /** Takes the places that no later save has given. */
  #readSave(place: number): Buffer {
    const { type, data } = new Chunk(this.#stream, place);
    if (type !== types.save) throw damaged();
    for (const cursor = new Cursor(new Chunk(this.#stream, data.readUInt32LE(12)).data); cursor.left > 0; ) {
      const entry = cursor.uint(4);
      for (let [id, left] = [entry & 0xfffff, entry >>> 20]; left > 0; id++, left--) {
        const offset = cursor.uint(4);
        if (!this.#places.has(id)) this.#places.set(id, offset);
      }
    }
    return data;
  }
}

/** What later versions have added to a slide or a shape. */
export function extensionsOf(owner: Chunk | undefined): Chunk[] {
  const all = owner?.child(types.extensions)?.all(types.extension) ?? [];
  return all.flatMap((extension) => extension.child(types.extensionData)?.children ?? []);
}
