import * as z from "zod";
import { tenantKeyOf } from "../tenant.ts";
import { toNanoUsd } from "./price.ts";

// A charge is first stored on the row of the work that it is for, and then added to the ledger by whoever finds it there.
// The first makes sure that it is never dropped, and its id that it is never counted twice.

/** One paid call or, with no `call`, one message. It holds nothing that a user sent. */
export const Charge = z.object({
  id: z.string(),
  account: z.string(),
  day: z.string(),
  call: z.object({ model: z.string(), nanoUsd: z.number() }).optional(),
});
export type Charge = z.infer<typeof Charge>;

/** Some of an account's charges of one day, added up. */
export interface Tally {
  day: string;
  messages: number;
  models: { model: string; calls: number; nanoUsd: number }[];
}

/** Money that is set aside for a call in flight. It is no charge, and is in no tally. */
export interface Hold {
  id: string;
  nanoUsd: number;
}

export const usageKeptDays = 400;

export interface Ledger {
  /** Does nothing if a charge with this id has been added. */
  add(charge: Charge): Promise<void>;
  /** In billionths of a dollar, and strongly consistent. */
  spentOn(account: string, day: string): Promise<number>;
  /** From one day to another, both included. A day may have several, and they come in any order. */
  tallies(account: string, firstDay: string, lastDay: string): Promise<Tally[]>;
  /** Adds a hold and gives the account's others, in one step, so that of any two callers one sees the other. */
  hold(account: string, hold: Hold): Promise<Hold[]>;
  release(account: string, holdId: string): Promise<void>;
}

/** Whatever names no tenant shares one account. */
export function accountOf(tenant: string | undefined): string {
  return tenant === undefined ? "none" : tenantKeyOf(tenant);
}

/** The UTC day, as `2026-01-31`. */
export function dayOf(time: number | string): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function callCharge(
  id: string,
  { tenant, model, costUsd, at }: { tenant?: string; model: string; costUsd: number; at: number },
): Charge {
  return { id, account: accountOf(tenant), day: dayOf(at), call: { model, nanoUsd: toNanoUsd(costUsd) } };
}

export function nanoUsdOf(tallies: Tally[]): number {
  return tallies.flatMap(({ models }) => models).reduce((sum, { nanoUsd }) => sum + nanoUsd, 0);
}
