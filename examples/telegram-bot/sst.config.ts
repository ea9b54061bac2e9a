/// <reference path="./.sst/platform/config.d.ts" />

export default $config({
  app: ({ stage }) => ({ name: "telegram-bot", home: "aws", removal: stage === "production" ? "retain" : "remove" }),
  async run() {
    const { Mediabus } = await import("mediabus/sst");
    const media = new Mediabus("Media", { config: "mediabus.config.json5" });

    const environment = { TELEGRAM_TOKEN: new sst.Secret("TelegramToken").value };
    media.subscribe("Reply", { handler: "src/reply.handler", environment }, { types: ["Media Understood"] });

    const webhook = new sst.aws.Function("Webhook", {
      handler: "src/webhook.handler",
      link: [media],
      url: true,
      memory: "512 MB",
      timeout: "1 minute",
      environment: { ...environment, WEBHOOK_SECRET: new sst.Secret("WebhookSecret").value },
    });
    return { webhookUrl: webhook.url, mediabusStage: media.outputs.stage };
  },
});
