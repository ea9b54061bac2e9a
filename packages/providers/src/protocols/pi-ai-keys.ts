/** Where a provider in pi-ai's registry names its key otherwise than `<ID>_API_KEY`. */
export const registryKeyNames: Readonly<Record<string, readonly string[]>> = {
  huggingface: ["HF_TOKEN"],
  moonshotai: ["MOONSHOT_API_KEY"],
  "moonshotai-cn": ["MOONSHOT_API_KEY"],
  "kimi-coding": ["KIMI_API_KEY"],
  "opencode-go": ["OPENCODE_API_KEY"],
  "vercel-ai-gateway": ["AI_GATEWAY_API_KEY"],
  "google-vertex": ["GOOGLE_CLOUD_API_KEY"],
  azure: ["AZURE_OPENAI_API_KEY"],
  "cloudflare-workers-ai": ["CLOUDFLARE_API_KEY"],
  "cloudflare-ai-gateway": ["CLOUDFLARE_API_KEY"],
  "github-copilot": ["COPILOT_GITHUB_TOKEN"],
};
