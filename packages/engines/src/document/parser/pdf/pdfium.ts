import { readFileSync } from "node:fs";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import wasmPath from "@embedpdf/pdfium/pdfium.wasm";
import type { Box } from "../../../layout/page.ts";
import { damaged, lockedForGood, needsPassword } from "../faults.ts";
import type { Input } from "../input.ts";

/** Emscripten's views of the memory. They are replaced whenever it grows. */
interface Heap {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
}

/** PDFium's calls with no wrapper, which would cost more than most of them do. They take no text, and 1 is true. */
type Calls = {
  [Name in Exclude<keyof WrappedPdfiumModule, "pdfium">]: (...numbers: number[]) => number;
} & { malloc(bytes: number): number; free(pointer: number): void };

interface Library {
  calls: Calls;
  heap: Heap;
  scratch: number;
  /** PDFium's `FPDF_FILEACCESS`, which reads from `input`. */
  access: number;
  formInfo: number;
  keyRoom: number;
  input?: Input;
}

const [passwordError, securityError] = [4, 5];
const scratchBytes = 1024;
/** PDFium drops a font with the last open page that uses it, and would load it again for the next. */
const keptPages = 8;
const maxKeptObjects = 20_000;

let loading: Promise<Library> | undefined;

async function load(): Promise<Library> {
  const { pdfium } = await init({
    wasmBinary: readFileSync(new URL(wasmPath, import.meta.url)).buffer,
    print: () => {},
  });
  const [calls, heap] = [{ ...pdfium.wasmExports } as unknown as Calls, pdfium as unknown as Heap];
  calls.PDFiumExt_Init();
  const [scratch, access, formInfo] = [
    calls.malloc(scratchBytes),
    calls.malloc(12),
    calls.PDFiumExt_OpenFormFillInfo(),
  ];
  const library: Library = { calls, heap, scratch, access, formInfo, keyRoom: calls.malloc(64) };
  const read = (_: number, position: number, target: number, bytes: number): number =>
    Number(library.input?.read(position, position + bytes).copy(heap.HEAPU8, target) === bytes);
  const reader = pdfium.addFunction(read, "iiiii");
  heap.HEAPU32.set([0, reader, 0], access / 4);
  return library;
}

/**
 * A PDF that is open in PDFium, Chrome's reader, built as WebAssembly with no script engine. It reads only what it
 * needs of the file. One is open at a time.
 */
export class Pdf implements Disposable {
  readonly calls: Calls;
  readonly heap: Heap;
  /** Room for what a call gives back. */
  readonly scratch: number;
  document = 0;
  readonly #library: Library;
  readonly #pages: number[] = [];
  #form = 0;

  static async open(input: Input): Promise<Pdf> {
    loading ??= load();
    return new Pdf(await loading, input);
  }

  private constructor(library: Library, input: Input) {
    ({ calls: this.calls, heap: this.heap, scratch: this.scratch } = library);
    this.#library = library;
    library.input = input;
    this.heap.HEAPU32[library.access / 4] = input.size;
    this.#load();
  }

  /** What knows the values of fields. Few documents need it. */
  get form(): number {
    this.#form ||= this.calls.PDFiumExt_InitFormFillEnvironment(this.document, this.#library.formInfo);
    return this.#form;
  }

  /** It stays open until a few more have been loaded. 0 for a page that cannot be loaded. */
  page(number: number): number {
    const { calls } = this;
    const objects = (): number => this.#pages.reduce((sum, page) => sum + calls.FPDFPage_CountObjects(page), 0);
    while (this.#pages.length > keptPages || objects() > maxKeptObjects) calls.FPDF_ClosePage(this.#pages.shift() ?? 0);
    const page = calls.FPDF_LoadPage(this.document, number - 1);
    if (page) this.#pages.push(page);
    return page;
  }

  /** PDFium keeps every object that it has parsed, until the document is closed. */
  forget(): void {
    this.#close();
    this.#load();
  }

  [Symbol.dispose](): void {
    this.#close();
    this.#library.input = undefined;
  }

  /** These three read what a call has left in `scratch`. */
  float(index: number): number {
    return this.heap.HEAPF32[(this.scratch >> 2) + index] as number;
  }

  double(index: number): number {
    return this.heap.HEAPF64[(this.scratch >> 3) + index] as number;
  }

  integer(index: number): number {
    return this.heap.HEAPU32[(this.scratch >> 2) + index] as number;
  }

  /** An `FS_RECTF` in `scratch`. As everywhere here, `y` is negated, to grow downwards. */
  box(): Box {
    const [left, top, right, bottom] = [this.float(0), -this.float(1), this.float(2), -this.float(3)];
    return {
      left: Math.min(left, right),
      right: Math.max(left, right),
      top: Math.min(top, bottom),
      bottom: Math.max(top, bottom),
    };
  }

  /** From one of the calls that say how much room their text needs, and fill it when given that much. */
  string(get: (target: number, bytes: number) => number, encoding: "utf16le" | "utf8" = "utf16le"): string {
    const bytes = get(this.scratch, scratchBytes);
    const target = bytes > scratchBytes ? this.calls.malloc(bytes) : this.scratch;
    if (target !== this.scratch) get(target, bytes);
    const length = Math.max(0, bytes - (encoding === "utf8" ? 1 : 2));
    const text = Buffer.from(this.heap.HEAPU8.buffer, target, length).toString(encoding);
    if (target !== this.scratch) this.calls.free(target);
    return text;
  }

  /** Puts a dictionary's key where a call can read it, until the next one. */
  key(name: string): number {
    this.heap.HEAPU8.set(Buffer.from(`${name}\0`), this.#library.keyRoom);
    return this.#library.keyRoom;
  }

  /** A PDF that only restricts printing opens with no password, and not with a wrong one. */
  #load(): void {
    const { calls, scratch } = this;
    const { access, input } = this.#library;
    for (const password of new Set(["", input?.password ?? ""])) {
      this.heap.HEAPU8.set(Buffer.from(`${password}\0`).subarray(0, scratchBytes), scratch);
      this.document = calls.FPDF_LoadCustomDocument(access, scratch);
      if (this.document) return;
    }
    this.#library.input = undefined;
    const error = calls.FPDF_GetLastError();
    throw error === passwordError
      ? needsPassword(input?.password)
      : error === securityError
        ? lockedForGood()
        : damaged();
  }

  #close(): void {
    for (const page of this.#pages.splice(0)) this.calls.FPDF_ClosePage(page);
    if (this.#form) this.calls.PDFiumExt_ExitFormFillEnvironment(this.#form);
    this.calls.FPDF_CloseDocument(this.document);
    this.#form = this.document = 0;
  }
}
