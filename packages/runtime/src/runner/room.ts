import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import { DiskFull } from "@mediabus/core/storage/disk-full";
import { limitsOf, tenantKeyOf } from "@mediabus/core/tenant";
import type { Disk } from "./disk.ts";
import type { Objects } from "./objects.ts";
import type { Chunks } from "./shelves.ts";

/** A tenant may hold this many times what it leaves free. So alone it gets nine tenths, and there is always some left. */
const heldPerFreeByte = 9;

/** How much of the disk a tenant may take. What is still arriving counts too. */
export interface Room {
  /** Why so many more bytes would not fit. */
  refusal(tenant: string, bytes: number): Failure | undefined;
  /** The same content, which ends in such a `Failure` once it no longer fits. Scratch is free of `maxStoredBytes`. */
  metered(tenant: string, content: Chunks, kind?: "scratch"): Chunks;
}

export function roomOn(disk: Disk, objects: Objects, config: Config): Room {
  const arriving = new Map<string, number>();
  const add = (tenant: string, bytes: number): void => void arriving.set(tenant, (arriving.get(tenant) ?? 0) + bytes);

  function refusal(tenant: string, bytes: number, kind?: "scratch"): Failure | undefined {
    const held = objects.bytesOf(tenantKeyOf(tenant)) + (arriving.get(tenant) ?? 0) + bytes;
    const left = disk.roomBytes() - bytes;
    const { maxStoredBytes = Infinity } = kind ? {} : limitsOf(config, tenant);
    if (held > maxStoredBytes) return overQuota(`at most ${maxStoredBytes} bytes`);
    if (left <= 0) return new DiskFull();
    return held > heldPerFreeByte * left ? overQuota("no more, since the server's disk is nearly full") : undefined;
  }

  async function* metered(tenant: string, content: Chunks, kind?: "scratch"): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    try {
      for await (const chunk of content) {
        const failure = refusal(tenant, chunk.length, kind);
        if (failure) throw failure;
        add(tenant, chunk.length);
        bytes += chunk.length;
        yield chunk;
      }
    } finally {
      add(tenant, -bytes);
    }
  }
  return { refusal, metered };
}

function overQuota(howMuch: string): Failure {
  return new Failure("quota", `This tenant may store ${howMuch}. Erase what you no longer need.`);
}
