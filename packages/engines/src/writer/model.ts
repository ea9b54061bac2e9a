// What any format can say. Parsers speak in these terms, and only this folder knows Markdown.

export interface Marks {
  /** Struck out, or deleted in a tracked change. */
  isStruck?: boolean;
  /** In a tracked change. */
  isInserted?: boolean;
  /** A reader does not see it. The words under a redaction are never written. */
  concealment?: "hidden" | "redacted";
  position?: "raised" | "lowered";
  isCode?: boolean;
  /** The address that it leads to. */
  link?: string;
  /** It stands in a sentence and is no part of it. A picture's is its description. */
  aside?: "Note" | "Comment" | "Picture";
}

export type Inline = { marks?: Marks } & (
  | { type?: "text"; text: string }
  | { type: "formula"; latex: string }
  | { type: "checkbox"; isChecked: boolean }
  /** Where a note is referred to, and where its own text starts. */
  | { type: "noteMark" | "noteStart"; label: string }
);

/** A string is text with no marks. It is never taken for Markdown. */
export type Content = string | readonly Inline[];

/** Where a cell lies, counted from 0. With nothing set, it takes the next free place of its row. */
export interface Place {
  column?: number;
  columnSpan?: number;
  rowSpan?: number;
  /** For formats that mark the covered cells of a merge, and give its first one no span. */
  continues?: "above" | "left";
}

/** A box in a picture, in shares of its width and its height. */
export interface Shares {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Picture {
  /** What its parser finds it by. Pictures with one name are the same picture. */
  name: string;
  /**
   * A scan, which may be a page, and a figure are read by OCR, or else are a loss. What is likely a logo is only looked
   * at for a `code`, and an ornament not at all.
   */
  role: "scan" | "figure" | "code" | "ornament";
  /** No larger than a logo. One that is taken for a logo is still read if it has lines of print. */
  isSmall?: boolean;
  /** The part that is shown. */
  crop?: Shares;
  /** What is painted over that part. */
  covers?: (Shares & { colour: number })[];
}

/** Where a picture's text belongs. `pictureText` gives it the form that fits there. */
export interface PlacedPicture extends Picture {
  isInCell: boolean;
  /** How many quotations it stands in. */
  quoteDepth?: number;
}
