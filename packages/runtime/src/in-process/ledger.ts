import { memoryLedger } from "@mediabus/core/usage/memory-ledger";

/** The usage of this process, which its messages and tasks share. Budgets begin anew with each process. */
export const processLedger = memoryLedger();
