import type { Catalog } from "@mediabus/core/catalog";
import { engines } from "@mediabus/engines/engines";
import { vendors } from "@mediabus/providers/vendors";

export const catalog = { vendors, engines } satisfies Catalog;
