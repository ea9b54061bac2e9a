import { Failure } from "@mediabus/core/failure";
import type { DeliveryServices } from "@mediabus/core/webhooks/deliver";
import type { Dispatcher } from "undici";
import { basicAuth } from "./basic-auth.ts";
import { checkNameForProxy, checkUrl, isAllowedHost, publicLookup } from "./guard.ts";

const timeoutMs = 15_000;

/** Posts to a URL that a user gave, at public addresses only. Connections are kept open between posts. */
export function webhookPoster(allowHosts: readonly string[], env: NodeJS.ProcessEnv): DeliveryServices["post"] {
  const dispatchers = new Map<boolean, Dispatcher>();
  return async (address, headers, body) => {
    const { createDispatcher, EnvHttpProxyAgent } = await import("./undici.ts");
    const url = new URL(address);
    checkUrl(url, allowHosts);
    const isGuarded = !isAllowedHost(url, allowHosts);
    const dispatcher =
      dispatchers.get(isGuarded) ?? createDispatcher(env, () => {}, isGuarded ? { lookup: publicLookup } : undefined);
    dispatchers.set(isGuarded, dispatcher);
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      if (isGuarded && dispatcher instanceof EnvHttpProxyAgent) await checkNameForProxy(url.hostname, signal);
      const answer = await dispatcher.request({
        ...{ origin: url.origin, path: url.pathname + url.search, method: "POST", body, signal },
        headers: { "user-agent": "mediabus", ...basicAuth(url), ...headers },
      });
      await answer.body.dump().catch(() => {});
      return answer.statusCode;
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure(signal.aborted ? "timeout" : "unavailable", "The receiver gave no answer.");
    }
  };
}
