// Where zxing's WebAssembly is. A bundle has its own copy, whose path the build puts in place of this module.
export default import.meta.resolve("zxing-wasm/reader/zxing_reader.wasm");
