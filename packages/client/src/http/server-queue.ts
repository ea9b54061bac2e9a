import { setTimeout as sleep } from "node:timers/promises";
import { isPassing } from "@mediabus/core/failure";
import { NextEvent } from "@mediabus/core/http/shapes";
import * as z from "zod";
import { MediabusError } from "../error.ts";
import type { EventQueue } from "../event-queue.ts";
import type { Ask } from "./api.ts";

const pauseMs = 1000;

/** A subscription on `serve`. It waits out a server that is away. */
export function serverQueue(ask: Ask, name: string): EventQueue {
  const path = `/v1/subscriptions/${name}`;
  return {
    create: async () => void (await ask({ path, method: "POST" }, z.unknown())),
    remove: async () => void (await ask({ path, method: "DELETE" }, z.unknown())),
    async receive(leaseSeconds, signal) {
      const request = { path: `${path}/next`, body: JSON.stringify({ leaseSeconds }), signal };
      const { delivery } = await ask(request, NextEvent).catch((error) => {
        if (!(error instanceof MediabusError && isPassing(error))) throw error;
        return sleep<NextEvent>(pauseMs, {}, { signal });
      });
      if (!delivery) return undefined;
      const settle = (hideSeconds?: number): Promise<unknown> =>
        ask({ path: `${path}/settle`, body: JSON.stringify({ id: delivery.id, hideSeconds }) }, z.unknown());
      return {
        body: JSON.stringify(delivery.event),
        count: delivery.count,
        hideFor: settle,
        acknowledge: () => settle(),
      };
    },
  };
}
