import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { hrefOf } from "./address.ts";
import { keepKey } from "./api/key.ts";
import { getService } from "./api/routes.ts";
import { useAction } from "./hooks/use-action.ts";
import { Icon, Tile } from "./parts/icon.tsx";
import { ErrorNotice } from "./parts/notice.tsx";
import { Title } from "./parts/title.tsx";

/** `complaint` says why the key that was kept no longer does. */
export function KeyForm({ complaint, isOptional }: { complaint?: string; isOptional: boolean }): VNode {
  const [typed, setTyped] = useState("");
  const { isBusy, error, run } = useAction();
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);

  function onSubmit(event: Event): void {
    event.preventDefault();
    run(async () => {
      const key = typed.trim();
      if (!/^[!-~]+$/.test(key)) throw new Error("That is not a key. Paste it whole, with nothing around it.");
      await getService({ key });
      if (location.hash === hrefOf({ view: "key" })) location.replace(hrefOf({ view: "try" }));
      keepKey(key);
    });
  }

  return (
    <form class="card padded stack key-form" onSubmit={onSubmit}>
      <Tile name="key" />
      <Title text={isOptional ? "Use a tenant's key" : "This server needs a key"} />
      <p class="muted">
        Whoever runs it makes one with <code>mediabus keys create --tenant NAME</code>. This browser keeps it until you
        choose Forget key.
      </p>
      <label class="field">
        Key
        <input
          ref={field}
          type="password"
          required
          autocomplete="off"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <ErrorNotice error={error ?? complaint} />
      <button type="submit" class="button primary">
        {isBusy && <Icon name="busy" />}
        Continue
      </button>
    </form>
  );
}
