/**
 * What every machine of an architecture that we run on has. Lambda guarantees AVX2 and no more, so a build tuned to
 * the machine that made it could die there with SIGILL. NEON needs no flag: every 64-bit Arm has it.
 */
export function whisperCpuFeatures(): string[] {
  return process.arch === "x64" ? ["AVX", "AVX2", "FMA", "F16C"] : ["NEON"];
}

export function cpuFlags(): string[] {
  return process.arch === "x64" ? whisperCpuFeatures().map((feature) => `-m${feature.toLowerCase()}`) : [];
}
