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
    const { Mediabus } = await import("./infra/mediabus.ts");
    return { ...new Mediabus("Media", { standalone: true, config: process.env.MEDIABUS_CONFIG }).outputs };
  },
});
