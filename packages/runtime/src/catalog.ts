import type { Catalog } from "@mediabus/core/catalog";
import { engines } from "@mediabus/engines/engines";
import { registryKeyNames } from "@mediabus/providers/protocols/pi-ai-keys";
import { vendors } from "@mediabus/providers/vendors";

export const catalog = { vendors, engines, otherKeyNames: registryKeyNames } satisfies Catalog;
