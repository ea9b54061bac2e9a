import type { NewWebhook } from "@mediabus/core/api/webhooks";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { hasStatus } from "../api/request.ts";
import { operate } from "../api/routes.ts";
import { useAction } from "../hooks/use-action.ts";
import { useLoaded } from "../hooks/use-loaded.ts";
import { CopyButton } from "../parts/copy-button.tsx";
import { ErrorNotice, Notice } from "../parts/notice.tsx";
import { Blank, OnceLoaded } from "../parts/states.tsx";
import { Title } from "../parts/title.tsx";
import { WebhookCard } from "./webhook-card.tsx";

export function WebhooksView({ visits }: { visits: number }): VNode {
  // A delivery comes after the change that it tells of, so no stream tells of it.
  const loaded = useLoaded(({ signal }) => operate("list_webhooks", {}, { signal }), [visits], {
    pollSeconds: () => 5,
    isUntold: true,
  });
  const [url, setUrl] = useState("");
  const [made, setMade] = useState<NewWebhook>();
  const { error, run } = useAction();

  async function add(): Promise<void> {
    setMade(await operate("create_webhook", { url: url.trim() }));
    setUrl("");
    loaded.reload();
  }

  async function remove(id: string): Promise<void> {
    await operate("delete_webhook", { id }).catch((error) => hasStatus(error, 404) || Promise.reject(error));
    if (id === made?.id) setMade(undefined);
    loaded.reload();
  }

  return (
    <>
      <div class="heading">
        <div class="grow">
          <Title text="Webhooks" />
          <p class="muted">Each event is posted to these URLs, signed, and tried again for a day.</p>
        </div>
        <form
          class="row filter"
          onSubmit={(event) => {
            event.preventDefault();
            run(add);
          }}
        >
          <input
            type="text"
            inputMode="url"
            aria-label="URL"
            placeholder="https://example.com/hook"
            autocapitalize="off"
            required
            value={url}
            onInput={({ currentTarget }) => setUrl(currentTarget.value)}
          />
          <button type="submit" class="button">
            Add
          </button>
        </form>
      </div>
      <ErrorNotice error={error} />
      {made && (
        <Notice tone="note" role="status" title="Keep its secret, which is shown this once">
          <p>
            <code>{made.secret}</code>
          </p>
          <CopyButton text={made.secret} label="Copy secret" />
        </Notice>
      )}
      <OnceLoaded loaded={loaded}>
        {({ webhooks }) =>
          webhooks.length === 0 ? (
            <Blank icon="bell" title="No webhooks yet">
              <p>Add a URL, and it is told of each message and track.</p>
            </Blank>
          ) : (
            webhooks.map((webhook) => (
              <WebhookCard key={webhook.id} webhook={webhook} remove={() => remove(webhook.id)} />
            ))
          )
        }
      </OnceLoaded>
    </>
  );
}
