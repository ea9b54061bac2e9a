declare module "saxen" {
  interface Events {
    openTag(name: string, attributes: () => Record<string, string>): void;
    closeTag(): void;
    text(text: string): void;
    cdata(text: string): void;
    attention(declaration: string): void;
    error(error: Error): void;
  }

  export class Parser {
    on<Name extends keyof Events>(name: Name, listener: Events[Name]): this;
    write(xml: string): this;
  }
}
