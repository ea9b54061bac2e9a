import { readFileSync } from "node:fs";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import wasmPath from "@embedpdf/pdfium/pdfium.wasm";
import { damaged, needsPassword } from "../faults.ts";
import type { Input } from "../input.ts";

/** Emscripten's views of the memory. They are replaced whenever it grows. */
interface Heap {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
}

const [passwordError, securityError] = [4, 5];

/**
 * A PDF that is open in PDFium, Chrome's reader, built as WebAssembly with no script engine. It reads only what it
 * needs of the file.
 */
export class Pdf {
  readonly api: WrappedPdfiumModule;
  /** The same calls with no wrapper, for those made for each character. They take no text, and 1 stands for true. */
  readonly bare: Omit<WrappedPdfiumModule, "pdfium">;
  readonly heap: Heap;
  /** Room for the numbers that a call gives back. */
  readonly scratch: number;
  document = 0;
  form = 0;
  readonly #access: number;

  static async open(input: Input): Promise<Pdf> {
    const wasmBinary = readFileSync(new URL(wasmPath, import.meta.url));
    return new Pdf(await init({ wasmBinary, print: () => {} }), input);
  }

  private constructor(api: WrappedPdfiumModule, input: Input) {
    api.PDFiumExt_Init();
    this.api = api;
    this.bare = api.pdfium.wasmExports as unknown as WrappedPdfiumModule;
    this.heap = api.pdfium as unknown as Heap;
    this.scratch = api.pdfium.wasmExports.malloc(64);
    this.#access = api.pdfium.wasmExports.malloc(12);
    const read = (_: number, position: number, target: number, bytes: number): number =>
      Number(input.read(position, position + bytes).copy(this.heap.HEAPU8, target) === bytes);
    this.heap.HEAPU32.set([input.size, api.pdfium.addFunction(read, "iiiii"), 0], this.#access / 4);
    this.#load();
  }

  /** PDFium keeps every object that it has parsed, until the document is closed. */
  forget(): void {
    this.api.PDFiumExt_ExitFormFillEnvironment(this.form);
    this.api.FPDF_CloseDocument(this.document);
    this.#load();
  }

  /** Nothing for a page that cannot be loaded. */
  withPage<Value>(number: number, work: (page: number) => Value): Value | undefined {
    const page = this.api.FPDF_LoadPage(this.document, number - 1);
    if (!page) return undefined;
    const value = work(page);
    this.api.FPDF_ClosePage(page);
    return value;
  }

  /** One of the floats that a call has left in `scratch`. */
  float(index: number): number {
    return this.heap.HEAPF32[this.scratch / 4 + index] ?? 0;
  }

  /** From one of the calls that say how much room their text needs, and fill it when given that much. */
  string(get: (target: number, bytes: number) => number): string {
    const { malloc, free } = this.api.pdfium.wasmExports;
    const bytes = get(0, 0);
    if (bytes <= 2) return "";
    const target = malloc(bytes);
    get(target, bytes);
    const text = Buffer.from(this.heap.HEAPU8.subarray(target, target + bytes - 2)).toString("utf16le");
    free(target);
    return text;
  }

  #load(): void {
    this.document = this.api.FPDF_LoadCustomDocument(this.#access, "");
    if (!this.document)
      throw [passwordError, securityError].includes(this.api.FPDF_GetLastError()) ? needsPassword() : damaged();
    this.form = this.api.PDFiumExt_InitFormFillEnvironment(this.document, this.api.PDFiumExt_OpenFormFillInfo());
  }
}
