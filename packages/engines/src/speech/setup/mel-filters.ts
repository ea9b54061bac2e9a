/** Whisper's spectrum has a bin every 40 Hz, up to 8 kHz. */
export const spectrumBins = 201;
const hertzPerBin = 40;

/** Slaney's scale is linear up to 1 kHz, which is 15 mels, and logarithmic from there. */
const logStep = Math.log(6.4) / 27;
const hertzOf = (mel: number): number => (mel < 15 ? (mel * 200) / 3 : 1_000 * Math.exp((mel - 15) * logStep));
const highestMel = 15 + Math.log(8) / logStep;

/** A row of weights for each band: triangles of equal area. Not every one of OpenAI's repositories has them. */
export function melFilters(bands: number): Float32Array {
  const edge = (index: number): number => hertzOf((highestMel * index) / (bands + 1));
  return Float32Array.from({ length: bands * spectrumBins }, (_, index) => {
    const band = Math.floor(index / spectrumBins);
    const hertz = (index % spectrumBins) * hertzPerBin;
    const [low, peak, high] = [edge(band), edge(band + 1), edge(band + 2)];
    const height = Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
    return (Math.max(0, height) * 2) / (high - low);
  });
}
