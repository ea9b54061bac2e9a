/** A reading's print alone: without its codes, its marks of doubt and its line breaks in cells. */
export function printOf(markdown: string) {
  return markdown.replace(/^(Barcode|QR code): .*|\[\?\]|\[Unreadable\]/gm, "").replaceAll("<br>", " ");
}
