import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";

/** The caller's signal is the only deadline. */
const noTimeouts = { headersTimeout: 0, bodyTimeout: 0 };

/** Goes through the proxy that the usual variables name, or direct. `connect` is for the direct connections. */
export function createDispatcher(
  env: NodeJS.ProcessEnv,
  warn: (message: string) => void,
  connect?: Agent.Options["connect"],
): Dispatcher {
  const proxyIn = (upperCase: string): string => {
    const name = [upperCase.toLowerCase(), upperCase].find((name) => env[name]?.trim());
    if (!name) return "";
    const url = URL.parse(env[name] ?? "");
    if (url && /^(https?|socks5):$/.test(url.protocol)) return url.href;
    // The value is left out because it may hold a password.
    warn(`${name} is ignored: it is not a URL such as http://proxy.example:3128.`);
    return "";
  };
  const httpProxy = proxyIn("HTTP_PROXY") || proxyIn("ALL_PROXY");
  const httpsProxy = proxyIn("HTTPS_PROXY");
  const options = { ...noTimeouts, connect };
  if (!httpProxy && !httpsProxy) return new Agent(options);
  try {
    return new EnvHttpProxyAgent({ ...options, httpProxy, httpsProxy, noProxy: env.no_proxy ?? env.NO_PROXY ?? "" });
  } catch {
    warn("The proxy variables are ignored: one of them is not a URL such as http://proxy.example:3128.");
    return new Agent(options);
  }
}
