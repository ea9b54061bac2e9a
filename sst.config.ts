export default $config({
  app({ stage }) {
    return {
      name: "mediabus",
      home: "aws",
      removal: stage === "production" ? "retain" : "remove",
      providers: { "docker-build": "0.0.14" },
    };
  },
  async run() {
    await import("./infra/understanding.ts");
    await import("./infra/delivery.ts");
    await import("./infra/dashboard.ts");
    return (await import("./infra/outputs.ts")).outputs;
  },
});
