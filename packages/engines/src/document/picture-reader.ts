import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { Loss } from "@mediabus/core/loss";
import type { Code } from "@mediabus/core/reading";
import type { EngineContext } from "@mediabus/media/media-file";
import { pictureText } from "../writer/block.ts";
import type { Picture, PlacedPicture } from "../writer/model.ts";
import { identityOf } from "./parsed-document.ts";
import { outOfTime } from "./run-parser.ts";
import type { Found, Scanner } from "./scanner.ts";

/** Reads a document's pictures, each only once, and keeps account of those that fail. One that does costs no other. */
export class PictureReader implements AsyncDisposable {
  hasText = false;
  /** The first. */
  failure?: Failure;
  readonly losses: Loss[] = [];
  readonly codes: Code[] = [];
  readonly notices = new Set<string>();
  readonly #entry: EngineEntry;
  readonly #context: EngineContext;
  readonly #read = new Map<string, Found | Failure>();
  /** For each picture that needs OCR, the next that does. */
  readonly #following: Map<Picture, Picture | undefined>;
  #scanner?: Scanner;

  constructor(pictures: Picture[], entry: EngineEntry, context: EngineContext) {
    const readable = pictures.filter(({ name, role }) => name && (role === "scan" || role === "figure"));
    const distinct = [...Map.groupBy(readable, identityOf).values()].flatMap((alike) => alike.slice(0, 1));
    this.#following = new Map(distinct.map((picture, at) => [picture, distinct[at + 1]]));
    this.#entry = entry;
    this.#context = context;
  }

  async textOf(picture: PlacedPicture, page: number | undefined): Promise<string> {
    if (picture.role === "ornament") return "";
    const identity = identityOf(picture);
    const found = this.#read.get(identity) ?? (await this.#scan(picture).catch((error) => this.#failureOf(error)));
    if (found === "letterhead") return this.textOf({ ...picture, role: "figure" }, page);
    this.#read.set(identity, found);
    this.#context.pace.progress();
    const pages = page ? [page] : undefined;
    if (found instanceof Failure) {
      if (picture.role === "code") return "";
      this.failure ??= found;
      const message = "A picture that may hold text was not read.";
      this.losses.push({ code: "unreadPicture", message, advice: found.message, pages });
      return "";
    }
    for (const loss of found.losses) this.losses.push({ ...loss, pages });
    for (const code of found.codes) this.codes.push({ ...code, page });
    for (const notice of found.notices) this.notices.add(notice);
    this.hasText ||= found.text !== "";
    return pictureText(found.text, picture);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#scanner?.[Symbol.asyncDispose]();
  }

  async #scan(picture: Picture): Promise<Found | "letterhead"> {
    if (!picture.name) throw new Failure("unsupported", "It is only linked to, or lies where we cannot get at it.");
    this.#scanner ??= new (await import("./scanner.ts")).Scanner(this.#entry, this.#context);
    return picture.role === "code"
      ? this.#scanner.codesIn(picture)
      : this.#scanner.textIn(picture, this.#following.get(picture));
  }

  #failureOf(error: unknown): Failure {
    this.#context.workspace.signal.throwIfAborted();
    if (this.#context.pace.wrapUp.aborted) return outOfTime();
    if (error instanceof Failure) return error;
    throw error;
  }
}
