import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { Base64File, type Body, dataUrlOf, jsonBody, multipartBody } from "./body.ts";

function fileOf(bytes: number) {
  const [path, content] = [join(scratchFolder(), "file"), randomBytes(bytes)];
  writeFileSync(path, content);
  return { content, file: { path, bytes, contentType: "image/png" } };
}

async function sent(body: Body) {
  const bytes = await buffer(Readable.from(body.chunks()));
  expect(bytes.length).toBe(body.bytes);
  return new Response(bytes, { headers: { "content-type": body.contentType } });
}

test.for([0, 1, 65_536, 200_000, 200_001])(
  "JSON holds a file of %i bytes in base64, at its stated length",
  async (size) => {
    const { file, content } = fileOf(size);
    const base64 = content.toString("base64");
    const body = jsonBody({ text: 'é"\n😀', files: [new Base64File(file), dataUrlOf(file)] });
    expect(await (await sent(body)).json()).toEqual({
      text: 'é"\n😀',
      files: [base64, `data:image/png;base64,${base64}`],
    });
  },
);

test("a form keeps each field apart, whatever its text", async () => {
  const { file, content } = fileOf(100_000);
  const prompt = 'é\r\n--x\r\nContent-Disposition: form-data; name="model"';
  const form = await (
    await sent(multipartBody({ prompt, unset: undefined, 'a"b': 1, file: { ...file, name: "a.png" } }))
  ).formData();

  expect(Object.fromEntries(form)).toEqual({ prompt, 'a"b': "1", file: expect.objectContaining({ name: "a.png" }) });
  expect(content.equals(await (form.get("file") as File).bytes())).toBe(true);
});
