import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ProviderEntry } from "@mediabus/core/chain/entry";
import { orFailure } from "@mediabus/core/failure";
import type { Kind } from "@mediabus/core/kind";
import { namedByContent } from "@mediabus/media/formats";
import type { ReadRequest } from "@mediabus/providers/adapter";
import { asAsked } from "@mediabus/providers/as-asked";
import { createHttp } from "@mediabus/providers/http/client";
import { findAdapter } from "@mediabus/providers/read-with-provider";
import { tidy } from "@mediabus/runtime/tidy";
import { fixture, localFile } from "./fixtures.ts";
import { scratchFolder } from "./scratch-folder.ts";
import { entryFor } from "./vendor-reader.ts";
import { startVendorServer, type VendorReply } from "./vendor-server.ts";

export const sampleOf = (kind: Kind) =>
  kind === "document"
    ? samplePdf()
    : fixture(({ image: "photo.jpg", audio: "voice.wav", video: "video.mp4" } as const)[kind]);

/** One page that says "Invoice 4711". */
async function samplePdf() {
  const text = "BT /F 24 Tf 20 40 Td (Invoice 4711) Tj ET";
  const font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 200 100] /Contents 4 0 R /Resources << /Font << /F ${font} >> >> >>`,
    `<< /Length ${text.length} >>\nstream\n${text}\nendstream`,
  ];
  let [pdf, table] = ["%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"];
  for (const [index, object] of objects.entries()) {
    table += `${String(pdf.length).padStart(10, "0")} 00000 n \n`;
    pdf += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const path = join(scratchFolder(), "invoice.pdf");
  await writeFile(path, `${pdf}${table}trailer\n<< /Size 5 /Root 1 0 R >>\nstartxref\n${pdf.length}\n%%EOF\n`);
  return path;
}

export const directHttp = createHttp({ env: {}, warn() {} });

/** Hands a ready file straight to the adapter of a config's `model`, with no ffmpeg in between. */
export async function callAdapter(kind: Kind, model: object, call: Partial<ReadRequest> = {}) {
  const entry = entryFor(kind, model) as ProviderEntry;
  const adapter = await findAdapter(entry);
  const file = call.file ?? (await localFile(await sampleOf(kind)));
  const reading = adapter.read({
    ...entry,
    baseUrl: entry.baseUrl ?? "",
    key: "test-key",
    file: kind === "document" ? { ...file, filename: kind } : namedByContent(file),
    http: directHttp,
    signal: AbortSignal.timeout(30_000),
    env: {},
    ...call,
  });
  return orFailure(reading.then((answer) => tidy(asAsked(answer, entry))));
}

/** One call to a stand-in that gives `reply`, or its usual good one: what was sent, and what we made of the answer. */
export async function askStandIn(kind: Kind, model: object, reply?: VendorReply) {
  await using vendor = await startVendorServer(() => reply);
  const outcome = await callAdapter(kind, { baseUrl: `${vendor.url}/v1`, ...model });
  const [request] = vendor.requests;
  if (!request) throw new Error("The adapter sent nothing", { cause: outcome });
  return { outcome, request };
}
