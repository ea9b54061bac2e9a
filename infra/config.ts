import { loadConfigFile } from "@mediabus/local/config-file";

// A mistake in the file throws here, before anything is built or changed.
const loaded = await loadConfigFile(process.env.MEDIABUS_CONFIG || undefined);
for (const warning of loaded.warnings) console.warn(warning);

export const config = loaded.config;
