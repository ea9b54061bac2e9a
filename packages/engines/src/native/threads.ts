import { availableParallelism } from "node:os";

/** Beyond this, the decoder's small steps cost more to share out than they gain. */
const maxThreads = 8;
const lambdaMegabytesPerVcpu = 1_769;

/** Lambda shows a function more cores than its share of time can keep busy, and waiting threads waste that share. */
export function threadCount(cores: number, lambdaMegabytes: string | undefined): number {
  const share = lambdaMegabytes ? Math.ceil(Number(lambdaMegabytes) / lambdaMegabytesPerVcpu) : cores;
  return Math.min(cores, share, maxThreads);
}

export const threads = (): number => threadCount(availableParallelism(), process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE);

/** For a program that is built on the kernels. */
export function kernelEnvironment(): NodeJS.ProcessEnv {
  return {
    OMP_NUM_THREADS: String(threads()),
    // A thread spins this many times for another before it sleeps. The default, 300,000, starves a busy machine.
    GOMP_SPINCOUNT: "3000",
    // The same for macOS's library, in milliseconds.
    KMP_BLOCKTIME: "1",
    // Huge pages, where Linux offers them, make a model quicker to load and to read through.
    GLIBC_TUNABLES: "glibc.malloc.hugetlb=1",
    MEDIABUS_CPU: process.env.MEDIABUS_CPU,
  };
}
