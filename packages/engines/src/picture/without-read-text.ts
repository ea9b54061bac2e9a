/** Where the model starts to say what is written: a quotation, a figure, a name, or a verb that leads to one. */
const reading =
  /["“”«$€£#]|(?<=\s)['‘]|\S*\d|(?<=\s)\p{Lu}|[^\p{sc=Latin}\p{P}\s]|\b(?:says?|saying|stat(?:es|ing)|reads|(?:titled|labell?ed|named|called|dated)\b)/u;
const introduction =
  /^(?:in )?(?:the|this) (?:image|picture|photo),? (?:is|shows|depicts|displays|contains|features|presents|we can see|i can see|there (?:is|are)) /i;
/** Words that cannot end a phrase, and those that only announce the text. */
const dangling = new Set(
  `a an the and or but of for from with in on at to by about as that which is are has have it its their showing displaying
  reading word words text title name number numbers letter letters message phrase total amount price date`.split(/\s+/),
);
const onlyText = "A picture with text.";

/** A model this small misreads text and numbers, so its sentence is cut where it starts to read. OCR gives those. */
export function withoutReadText(answer: string): string {
  const sentence = answer.trim().replace(introduction, "");
  const cutAt = sentence.search(reading);
  // With no full stop the model ran out of room, so its last clause is unfinished.
  const isWhole = cutAt < 0 && sentence.endsWith(".");
  const start = cutAt < 0 ? sentence.replace(isWhole ? /\.$/ : /(?:,[^,]*| \S*)$/, "") : sentence.slice(0, cutAt);
  const words = start.split(/\s+/).filter(Boolean);
  while (!isWhole && dangling.has(words.at(-1)?.toLowerCase().replace(/\W+$/, "") ?? "")) words.pop();
  const text = words.join(" ").replace(/\W+$/, "");
  if (!text) return cutAt < 0 ? "" : onlyText;
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
