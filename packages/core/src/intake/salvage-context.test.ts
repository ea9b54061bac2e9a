import { expect, test } from "vitest";
import { salvageContext } from "./salvage-context.ts";

const chat = { sessionKey: "tg:42", channel: "telegram", metadata: {} };

test.for([
  [
    "a misspelt field",
    '{"sessionKey":"tg:42","Channel":"telegram","Bodyy":1,"Metadata":{"id":7}}',
    { ...chat, metadata: { id: 7 } },
  ],
  ["a trailing comma", '{"Body":"\\"SessionKey\\":\\"no\\"","SessionKey":"tg:42","Surface":"telegram",}', chat],
  ["JavaScript's syntax", "{ // from the bot\n SessionKey: 'tg:42', Channel: 'telegram' }", chat],
  ["a cut-off end", '{"Metadata":{"SessionKey":"inner"},"Channel":"telegram","SessionKey":"tg:42","Body":"he', chat],
  ["a numeric id", '{"SessionKey":-100123456789012345678,]', { sessionKey: "-100123456789012345678", metadata: {} }],
  ["a number that is cut off", '{"SessionKey":42', { metadata: {} }],
  ["a text that is cut off", '{"SessionKey":"42 ', { metadata: {} }],
  ["no JSON", "hello", { metadata: {} }],
])("a manifest with %s", ([, text, context]) => {
  expect(salvageContext(Buffer.from(text))).toEqual(context);
});

test("a manifest in Latin-1 gives what is not garbled", () => {
  const bytes = Buffer.from('{"Body":"Grüße","SessionKey":"tg:42","Channel":"café"}', "latin1");
  expect(salvageContext(bytes)).toEqual({ sessionKey: "tg:42", metadata: {} });
});
