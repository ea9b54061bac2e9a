import { type Block, framed, quoted } from "./block.ts";
import type { PlacedPicture } from "./model.ts";

/** Puts finished blocks one after another, with the blank lines between them. */
export class Flow {
  readonly #send: (text: string) => void;
  readonly #place: (picture: PlacedPicture) => void;
  /** The blank line after a list's item or a quoted block, which depends on what follows. */
  #gap?: { quoteDepth: number; isInList: boolean };

  constructor(send: (text: string) => void, place: (picture: PlacedPicture) => void) {
    this.#send = send;
    this.#place = place;
  }

  write(block: Block): void {
    const { quoteDepth } = block;
    if (block.type === "picture") {
      this.part(0);
      this.#place({ ...block.picture, isInCell: false, quoteDepth });
      return;
    }
    const isInList = block.type === "item";
    if (!(isInList && this.#gap?.isInList && this.#gap.quoteDepth === quoteDepth)) this.part(quoteDepth);
    for (const piece of framed(block)) {
      if (typeof piece !== "string") this.#place({ ...piece, isInCell: true });
      else if (piece) this.#send(piece);
    }
    if (block.type === "row" && !block.isLast) return;
    this.#gap = { quoteDepth, isInList };
    if (!isInList && quoteDepth === 0) this.part(0);
  }

  /** Writes the blank line that is owed. It ends the quotations deeper than `quoteDepth`. */
  part(quoteDepth: number): void {
    const gap = this.#gap;
    this.#gap = undefined;
    if (gap) this.#send(`${quoted("", Math.min(gap.quoteDepth, quoteDepth))}\n`);
  }

  /** So that a quotation that follows at once is one of its own. */
  leaveQuote(outerDepth: number): void {
    if (this.#gap && this.#gap.quoteDepth > outerDepth) this.#gap = { quoteDepth: outerDepth, isInList: false };
  }
}
